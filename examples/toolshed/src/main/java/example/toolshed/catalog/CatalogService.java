package example.toolshed.catalog;

import example.toolshed.common.NotFoundException;
import example.toolshed.common.RuleException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional(readOnly = true)
public class CatalogService {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogService.class);
    private static final int SHORTEST_SEARCH = 3;

    private final ToolRepository tools;

    public CatalogService(ToolRepository tools) {
        this.tools = tools;
    }

    /** Lists the tools in use. A text that is too short to search for is ignored. */
    public List<Tool> browse(String text, Category category) {
        String wanted = text == null ? "" : text.strip();
        if (wanted.length() >= SHORTEST_SEARCH) {
            return tools.search(wanted).stream()
                    .filter(tool -> category == null || tool.getCategory() == category)
                    .toList();
        }
        if (category != null) {
            return tools.findByCategoryAndRetiredFalseOrderByNameAsc(category);
        }
        return tools.findByRetiredFalseOrderByNameAsc();
    }

    public List<Tool> available() {
        return tools.findAvailable();
    }

    public Tool byCode(String code) {
        return tools.findByCode(code).orElseThrow(() -> new NotFoundException("tool", code));
    }

    @Transactional
    public Tool add(NewTool tool) {
        if (tools.existsByCode(tool.code())) {
            throw new RuleException("tool.duplicate", tool.code());
        }
        LOG.debug("Adding {}", tool.code());
        return tools.save(new Tool(tool.code(), tool.name().strip(), tool.category(), tool.dailyRate()));
    }

    @Transactional
    public void retire(String code) {
        byCode(code).retire();
    }
}
