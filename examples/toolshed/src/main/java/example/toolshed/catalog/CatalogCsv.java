package example.toolshed.catalog;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.springframework.stereotype.Component;

/** The catalogue as a spreadsheet. */
@Component
public class CatalogCsv {
    private static final String[] COLUMNS = {"code", "name", "category", "rate"};
    private static final char SEPARATOR = ';';

    public List<NewTool> read(Reader csv) throws IOException {
        CSVFormat format = CSVFormat.DEFAULT.builder()
                .setDelimiter(SEPARATOR)
                .setHeader()
                .setSkipHeaderRecord(true)
                .setTrim(true)
                .build();
        List<NewTool> tools = new ArrayList<>();
        try (CSVParser parser = format.parse(csv)) {
            for (CSVRecord row : parser) {
                tools.add(toTool(row));
            }
        }
        return tools;
    }

    private static NewTool toTool(CSVRecord row) {
        Category category = Category.valueOf(row.get("category").toUpperCase(Locale.ROOT));
        BigDecimal rate = new BigDecimal(row.get("rate").replace(',', '.'));
        return new NewTool(row.get("code"), row.get("name"), category, rate);
    }

    public String write(List<Tool> tools) throws IOException {
        CSVFormat format = CSVFormat.DEFAULT.builder()
                .setDelimiter(SEPARATOR)
                .setRecordSeparator('\n')
                .setHeader(COLUMNS)
                .build();
        StringWriter out = new StringWriter();
        try (CSVPrinter printer = new CSVPrinter(out, format)) {
            for (Tool tool : tools) {
                printer.printRecord(tool.getCode(), tool.getName(), tool.getCategory(), tool.getDailyRate());
            }
        }
        return out.toString();
    }
}
