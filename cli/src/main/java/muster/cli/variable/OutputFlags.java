package muster.cli.variable;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import muster.cli.api.Json;
import muster.cli.terminal.CommandFailure;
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
        GO_TEMPLATE,
        NONE;

        /** As the flag spells it. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    @Option(
            names = "-out",
            paramLabel = "FORMAT",
            description =
                    "table, json, terse (paths), go-template or none. Default: table at a terminal, json in a pipe.")
    @Nullable
    Format format;

    @Option(names = "-json", description = "The same as -out json.")
    boolean json;

    @Option(
            names = {"-template", "-t"},
            paramLabel = "TEMPLATE",
            description = "Format the JSON with a Go template.")
    @Nullable
    String template;

    /** @param variables one variable, or a list of them */
    void print(JsonNode variables, Terminal terminal) {
        if (format == Format.GO_TEMPLATE && template == null) {
            throw new CommandFailure("-out go-template needs -template");
        }
        Report report = new Report(terminal, false, template);
        List<VariableInfo> all = variables.isArray()
                ? Json.readList(variables, VariableInfo.class)
                : List.of(Json.read(variables, VariableInfo.class));
        switch (json || template != null
                ? Format.JSON
                : requireNonNullElse(format, terminal.interactive() ? Format.TABLE : Format.JSON)) {
            case JSON, GO_TEMPLATE -> report.json(variables);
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
