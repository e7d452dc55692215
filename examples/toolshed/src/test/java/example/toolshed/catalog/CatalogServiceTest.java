package example.toolshed.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import example.toolshed.Fixtures;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;

@ExtendWith(MockitoExtension.class)
class CatalogServiceTest {
    @Mock
    private ToolRepository tools;

    private CatalogService catalog;

    @BeforeEach
    void createService() {
        catalog = new CatalogService(tools);
    }

    @Test
    void narrowsASearchToTheCategory() {
        when(tools.search("ear")).thenReturn(List.of(Fixtures.drill(), Fixtures.shears()));

        assertThat(catalog.browse(" ear ", Category.GARDEN)).extracting(Tool::getCode).containsExactly("GD-001");
    }

    @Test
    void ignoresAVeryShortText() {
        when(tools.findByRetiredFalseOrderByNameAsc()).thenReturn(List.of(Fixtures.drill()));

        assertThat(catalog.browse("dr", null)).hasSize(1);
    }

    @Test
    void refusesACodeThatIsTaken() {
        when(tools.existsByCode("PW-001")).thenReturn(true);

        assertThatThrownBy(() -> catalog.add(new NewTool("PW-001", "Drill", Category.POWER, BigDecimal.ONE)))
                .hasMessage("tool.duplicate: PW-001");
        verify(tools, never()).save(any());
    }
}
