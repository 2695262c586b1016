package muster.cli.node;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.ListFlags;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.model.JobInfo;
import muster.cli.model.NodeInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.hcl.eval.Scope;
import muster.hcl.source.Source;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.hcl.syntax.BlockForms;
import muster.hcl.syntax.Hcl;
import muster.hcl.value.Value;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "pool",
        description = "Manage node pools.",
        subcommands = {
            NodePoolCommands.Apply.class, NodePoolCommands.Delete.class, NodePoolCommands.Info.class,
            NodePoolCommands.Jobs.class, NodePoolCommands.All.class, NodePoolCommands.Nodes.class
        })
final class NodePoolCommands {
    private static final Route POOLS = Route.of("node", "pools");
    private static final String POOL = "A pool's name, or its start.";

    record PoolInfo(String name, String description, SortedMap<String, String> meta) {}

    private static Route find(Api api, String prefix) {
        Stream<String> names = api.get(POOLS.with("prefix", prefix)).asList(PoolInfo.class).stream()
                .map(PoolInfo::name);
        return Route.of("node", "pool", Lookup.among("node pool", prefix, names));
    }

    @Command(
            name = "list",
            description = "List node pools.",
            footer = {"", "Example:", "  muster node pool list"})
    static final class All extends StateCommand {
        @Mixin
        ListFlags listing = new ListFlags();

        @Override
        protected void show(Api api, Report report) {
            present(
                    api.get(listing.narrow(POOLS)),
                    report,
                    reply -> report.line(Table.of(reply.asList(PoolInfo.class))
                            .column("Name", PoolInfo::name)
                            .column("Description", PoolInfo::description)
                            .or("No node pools")));
        }
    }

    @Command(
            name = "info",
            description = "Show a node pool.",
            footer = {"", "Example:", "  muster node pool info gpu"})
    static final class Info extends StateCommand {
        @Parameters(paramLabel = "POOL", description = POOL)
        String prefix = "";

        @Override
        protected void show(Api api, Report report) {
            present(api.get(find(api, prefix)), report, reply -> {
                PoolInfo pool = reply.as(PoolInfo.class);
                report.line(Table.fields().field("Name", pool.name()).field("Description", pool.description()));
                report.section("Metadata", pool.meta().isEmpty() ? "No metadata" : Table.fields(pool.meta()));
            });
        }
    }

    private abstract static class Members extends StateCommand {
        @Parameters(paramLabel = "POOL", description = POOL)
        String prefix = "";

        @Mixin
        ListFlags listing = new ListFlags();

        Reply read(Api api, String kind) {
            return api.get(listing.narrow(find(api, prefix).then(kind)));
        }
    }

    @Command(
            name = "jobs",
            description = "List a pool's jobs.",
            footer = {"", "Example:", "  muster node pool jobs gpu"})
    static final class Jobs extends Members {
        @Override
        protected void show(Api api, Report report) {
            present(read(api, "jobs"), report, reply -> report.line(JobInfo.table(reply.asList(JobInfo.class))));
        }
    }

    @Command(
            name = "nodes",
            description = "List a pool's nodes.",
            footer = {"", "Example:", "  muster node pool nodes gpu"})
    static final class Nodes extends Members {
        @Override
        protected void show(Api api, Report report) {
            present(
                    read(api, "nodes"),
                    report,
                    reply -> report.line(NodeInfo.columns(reply.asList(NodeInfo.class), report)
                            .or("No nodes")));
        }
    }

    @Command(
            name = "apply",
            description =
                    "Create or change a node pool, from a file such as: node_pool \"gpu\" { description = \"...\" }",
            footer = {"", "Example:", "  muster node pool apply gpu.nomad.hcl"})
    static final class Apply extends ApiCommand {
        @Parameters(
                paramLabel = "FILE",
                description = "HCL, or the JSON that 'info -json' prints; - is standard input.")
        String file = "";

        /** The file's first character already tells. */
        @Option(names = "-json", hidden = true)
        boolean json;

        @Override
        protected int run(Api api, Terminal terminal) {
            Source source = InputFiles.source(file, terminal);
            JsonNode pool = json || Hcl.isJson(source) ? Json.parse(source) : readHcl(source);
            api.put(POOLS, pool);
            terminal.out().printf("Applied node pool %s%n", pool.path("Name"));
            return 0;
        }

        private static JsonNode readHcl(Source source) {
            List<Block> blocks = BlockForms.blocks(Hcl.parseConfig(source), "node_pool", 1);
            if (blocks.size() != 1) {
                throw new CommandFailure(source.name() + " must hold one node_pool block");
            }
            Block block = blocks.get(0);
            ObjectNode pool = Json.object().put("Name", block.labels().get(0));
            for (Attribute each : block.body().attributes()) {
                if (each.name().equals("description")) {
                    pool.put("Description", text(each));
                } else if (!each.name().equals("meta")) {
                    throw each.range()
                            .error("A node pool has no \"%s\".".formatted(each.name()), "Use description or meta.");
                }
            }
            for (Block inner : block.body().blocks()) {
                if (!inner.type().equals("meta")) {
                    throw inner.range()
                            .error("A node pool has no \"%s\".".formatted(inner.type()), "Use description or meta.");
                }
            }
            BlockForms.blocks(block.body(), "meta", 0).stream()
                    .flatMap(meta -> meta.body().attributes().stream())
                    .forEach(each -> pool.withObjectProperty("Meta").put(each.name(), text(each)));
            return pool;
        }

        private static String text(Attribute attribute) {
            return Scope.constants().evaluate(attribute.expression(), Value::asString);
        }
    }

    @Command(
            name = "delete",
            description = "Delete a pool that has no nodes and no live jobs.",
            footer = {"", "Example:", "  muster node pool delete gpu"})
    static final class Delete extends ApiCommand {
        @Parameters(paramLabel = "POOL", description = "The pool's whole name.")
        String name = "";

        @Override
        protected int run(Api api, Terminal terminal) {
            api.delete(Route.of("node", "pool", name));
            terminal.out().printf("Deleted node pool \"%s\"%n", name);
            return 0;
        }
    }
}
