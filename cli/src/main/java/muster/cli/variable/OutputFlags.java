package muster.cli.variable;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import muster.cli.api.Json;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the variable commands print. */
final class OutputFlags {
    enum Format {
        TABLE,
        JSON,
        TERSE,
        NONE
    }

    @Option(
            names = "-out",
            paramLabel = "FORMAT",
            description = "table, json, terse (paths) or none. Default: table at a terminal, json in a pipe.")
    @Nullable
    Format format;

    @Option(names = "-json", description = "The same as -out json.")
    boolean json;

    /** @param variables one variable, or a list of them */
    void print(JsonNode variables, Terminal terminal) {
        Report report = new Report(terminal.out(), false);
        List<VariableInfo> all = variables.isArray()
                ? Json.readList(variables, VariableInfo.class)
                : List.of(Json.read(variables, VariableInfo.class));
        switch (json ? Format.JSON : requireNonNullElse(format, terminal.interactive() ? Format.TABLE : Format.JSON)) {
            case JSON -> report.json(variables);
            case TERSE -> all.forEach(variable -> report.line(variable.path()));
            case TABLE -> {
                if (variables.isArray()) {
                    report.line(table(all));
                } else {
                    all.get(0).describe(report);
                }
            }
            case NONE -> {}
        }
    }

    private static String table(List<VariableInfo> variables) {
        return Table.of(variables)
                .column("Namespace", VariableInfo::namespace)
                .column("Path", VariableInfo::path)
                .column("Last Updated", variable -> Words.time(variable.modifyTime()))
                .or("No variables found");
    }
}
