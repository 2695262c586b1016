package muster.cli.namespace;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "namespace",
        description = "Manage namespaces.",
        subcommands = {
            NamespaceCommands.Apply.class,
            NamespaceCommands.Delete.class,
            NamespaceCommands.Inspect.class,
            NamespaceCommands.All.class,
            NamespaceCommands.Status.class
        })
public final class NamespaceCommands {
    private static final Route LIST = Route.of("namespaces");

    record NamespaceInfo(
            String name,
            String description,
            SortedMap<String, String> meta,
            @Nullable SortedMap<String, JsonNode> capabilities,
            @Nullable SortedMap<String, JsonNode> nodePoolConfiguration) {}

    private static Reply byPrefix(Api api, String prefix) {
        List<NamespaceInfo> matches = api.get(LIST.with("prefix", prefix)).asList(NamespaceInfo.class);
        return api.get(Route.of(
                "namespace", Lookup.among("namespace", prefix, matches.stream().map(NamespaceInfo::name))));
    }

    @Command(
            name = "apply",
            description = "Create or change a namespace.",
            footer = {"", "Example:", "  muster namespace apply -description \"The shop's jobs\" shop"})
    static final class Apply extends ApiCommand {
        @Parameters(
                paramLabel = "INPUT",
                description = "A name; or a file, or - for standard input, that describes the whole namespace.")
        String input = "";

        @Option(names = "-description", paramLabel = "TEXT", description = "What it is for.")
        @Nullable
        String description;

        @Option(names = "-json", description = "The file is the API's JSON, as 'inspect' prints it, and not HCL.")
        boolean json;

        /** Passed on, for the agent to refuse by name. */
        @Option(names = "-quota", hidden = true)
        @Nullable
        String quota;

        @Override
        protected int run(Api api, Terminal terminal) {
            boolean isName = !json && input.matches("(?!-$)[^./]+") && !Files.isRegularFile(Path.of(input));
            ObjectNode namespace = isName
                    ? api.find(Route.of("namespace", input))
                            .map(found -> found.as(ObjectNode.class))
                            .orElseGet(() -> Json.object().put("Name", input))
                    : NamespaceFile.read(InputFiles.source(input, terminal), json);
            if (description != null) {
                namespace.put("Description", description);
            }
            if (quota != null) {
                namespace.put("Quota", quota);
            }
            api.put(Route.of("namespace"), namespace);
            terminal.out()
                    .printf(
                            "Successfully applied namespace \"%s\"!%n",
                            Json.read(namespace, NamespaceInfo.class).name());
            return 0;
        }
    }

    @Command(
            name = "list",
            description = "List the namespaces that the token may see.",
            footer = {"", "Example:", "  muster namespace list"})
    static final class All extends StateCommand {
        @Override
        protected void show(Api api, Report report) {
            present(
                    api.get(LIST),
                    report,
                    reply -> report.line(Table.of(reply.asList(NamespaceInfo.class))
                            .column("Name", NamespaceInfo::name)
                            .column("Description", NamespaceInfo::description)
                            .or("No namespaces found")));
        }
    }

    @Command(
            name = "status",
            description = "Show a namespace.",
            footer = {"", "Example:", "  muster namespace status shop"})
    static final class Status extends StateCommand {
        @Parameters(paramLabel = "NAME", description = "Its name, or the start of it.")
        String name = "";

        @Override
        protected void show(Api api, Report report) {
            present(byPrefix(api, name), report, reply -> {
                NamespaceInfo namespace = reply.as(NamespaceInfo.class);
                report.line(
                        Table.fields().field("Name", namespace.name()).field("Description", namespace.description()));
                if (!namespace.meta().isEmpty()) {
                    report.section("Metadata", Table.fields(namespace.meta()));
                }
                section(report, "Capabilities", namespace.capabilities());
                section(report, "Node Pool Configuration", namespace.nodePoolConfiguration());
            });
        }

        private static void section(Report report, String title, @Nullable SortedMap<String, JsonNode> settings) {
            if (settings != null && !settings.isEmpty()) {
                Table table = Table.fields();
                settings.forEach((key, value) -> table.optionalField(
                        key,
                        value.isTextual() ? value.asText() : String.join(",", Json.readList(value, String.class))));
                report.section(title, table);
            }
        }
    }

    @Command(
            name = "inspect",
            description = "Print a namespace as JSON.",
            footer = {"", "Example:", "  muster namespace inspect shop"})
    static final class Inspect extends StateCommand {
        @Parameters(paramLabel = "NAME", description = "Its name, or the start of it.")
        String name = "";

        @Override
        protected void show(Api api, Report report) {
            report.json(byPrefix(api, name).json());
        }
    }

    @Command(
            name = "delete",
            description = "Delete a namespace that has no live jobs and no variables.",
            footer = {"", "Example:", "  muster namespace delete shop"})
    static final class Delete extends ApiCommand {
        @Parameters(paramLabel = "NAME", description = "Its whole name.")
        String name = "";

        @Override
        protected int run(Api api, Terminal terminal) {
            api.delete(Route.of("namespace", name));
            terminal.out().printf("Successfully deleted namespace \"%s\"!%n", name);
            return 0;
        }
    }
}
