package example.toolshed.catalog;

import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
public class ToolController {
    private static final String LIST_VIEW = "tools/list";

    private final CatalogService catalog;

    public ToolController(CatalogService catalog) {
        this.catalog = catalog;
    }

    @GetMapping("/tools")
    String list(@RequestParam(name = "q", required = false) String text,
            @RequestParam(required = false) Category category, Model model) {
        model.addAttribute("tools", catalog.browse(text, category));
        model.addAttribute("query", text);
        return LIST_VIEW;
    }

    @GetMapping("/tools/{code}")
    String detail(@PathVariable String code, Model model) {
        model.addAttribute("tool", catalog.byCode(code));
        return "tools/detail";
    }
}
