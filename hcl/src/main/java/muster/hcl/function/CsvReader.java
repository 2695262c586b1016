package muster.hcl.function;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import muster.hcl.value.Budget;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads CSV as a list of objects, keyed by the first row. */
final class CsvReader {
    private CsvReader() {}

    static Value decode(String text, Budget budget) {
        try (CSVParser parser = CSVParser.parse(text.replace("\r\n", "\n"), CSVFormat.DEFAULT)) {
            Iterator<CSVRecord> records = parser.iterator();
            if (!records.hasNext()) {
                throw new ValueException("The CSV has no header row.");
            }
            List<String> names = records.next().toList();
            if (new HashSet<>(names).size() < names.size()) {
                throw new ValueException("Two columns of the CSV have the same name.");
            }
            List<Value> rows = new ArrayList<>();
            records.forEachRemaining(record -> rows.add(budget.spendOn(row(names, record))));
            return Sequence.list(rows);
        } catch (IOException | UncheckedIOException e) {
            throw new ValueException("The CSV is not valid: "
                    + requireNonNullElse(e.getCause(), e).getMessage() + ".");
        }
    }

    private static Value row(List<String> names, CSVRecord record) {
        if (record.size() != names.size()) {
            throw new ValueException("Row %d of the CSV has %d fields, but its header has %d."
                    .formatted(record.getRecordNumber(), record.size(), names.size()));
        }
        Map<String, Value> fields = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            fields.put(names.get(i), Value.of(record.get(i)));
        }
        return Mapping.object(fields);
    }
}
