package example.toolshed.catalog;

import jakarta.validation.Valid;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/tools")
public class ToolApi {
    private final CatalogService catalog;
    private final CatalogCsv csv;

    public ToolApi(CatalogService catalog, CatalogCsv csv) {
        this.catalog = catalog;
        this.csv = csv;
    }

    @GetMapping("/available")
    List<ToolView> available() {
        return catalog.available().stream().map(ToolView::of).toList();
    }

    @GetMapping("/{code}")
    ToolView one(@PathVariable String code) {
        return ToolView.of(catalog.byCode(code));
    }

    @PostMapping
    ResponseEntity<ToolView> add(@Valid @RequestBody NewTool request) {
        Tool tool = catalog.add(request);
        return ResponseEntity.created(URI.create("/api/tools/" + tool.getCode())).body(ToolView.of(tool));
    }

    @DeleteMapping("/{code}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void retire(@PathVariable String code) {
        catalog.retire(code);
    }

    @GetMapping(path = "/export", produces = "text/csv")
    String export() throws IOException {
        return csv.write(catalog.browse(null, null));
    }
}
