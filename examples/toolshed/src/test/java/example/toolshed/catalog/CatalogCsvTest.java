package example.toolshed.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import example.toolshed.Fixtures;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogCsvTest {
    private final CatalogCsv csv = new CatalogCsv();

    @Test
    void readsADonation() throws IOException {
        List<NewTool> tools = csv.read(new StringReader(Fixtures.text("catalog/donation.csv")));

        assertThat(tools).extracting(NewTool::name).containsExactly("Leaf rake", "Jigsaw; corded", "Roof ladder");
        assertThat(tools.get(0).dailyRate()).isEqualByComparingTo("0.75");
        assertThat(tools.get(1).category()).isEqualTo(Category.POWER);
    }

    @Test
    void writesAHeaderAndRows() throws IOException {
        assertThat(csv.write(List.of(Fixtures.drill())))
                .isEqualTo("code;name;category;rate\nPW-001;Cordless drill;POWER;3.00\n");
    }
}
