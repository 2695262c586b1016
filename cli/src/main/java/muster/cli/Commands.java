package muster.cli;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.cli.acl.AclCommands;
import muster.cli.agent.AgentCommand;
import muster.cli.alloc.ActionCommand;
import muster.cli.alloc.AllocCommands;
import muster.cli.audit.AuditCommands;
import muster.cli.audit.WhyCommand;
import muster.cli.catalog.AgentServiceCommands;
import muster.cli.catalog.CatalogCommands;
import muster.cli.catalog.JobServiceCommands;
import muster.cli.catalog.MaintCommand;
import muster.cli.catalog.MembersCommand;
import muster.cli.cluster.ClusterCommand;
import muster.cli.deployment.DeploymentCommands;
import muster.cli.eval.EvalCommands;
import muster.cli.job.JobCommands;
import muster.cli.job.ScalingCommands;
import muster.cli.journal.JournalCommand;
import muster.cli.kv.KvCommands;
import muster.cli.namespace.NamespaceCommands;
import muster.cli.node.NodeCommands;
import muster.cli.operator.AgentInfoCommand;
import muster.cli.operator.MonitorCommand;
import muster.cli.operator.OperatorCommands;
import muster.cli.operator.ReloadCommand;
import muster.cli.operator.ServerCommands;
import muster.cli.operator.SystemCommands;
import muster.cli.tls.TlsCommands;
import muster.cli.variable.VarCommands;
import muster.cli.watch.EventCommand;
import muster.cli.watch.WatchCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The first words that {@code muster} knows. */
@Command(
        name = "muster",
        synopsisSubcommandLabel = "COMMAND",
        description = "Runs jobs on a fleet of machines, and can replay and explain any past state.",
        footer = {
            "",
            "The first word may be left out of job init, inspect, plan, run, start, stop and validate, and of",
            "alloc exec, fs and logs.",
            "",
            "Try:",
            "  muster agent -dev",
            "  muster job run conf/jobs/hello.nomad.hcl",
            "  muster job run -help"
        })
final class Commands {
    private static final SortedMap<String, Class<?>> BY_WORD = new TreeMap<>(Map.ofEntries(
            Map.entry("acl", AclCommands.class),
            Map.entry("action", ActionCommand.class),
            Map.entry("agent", AgentCommand.class),
            Map.entry("agent-info", AgentInfoCommand.class),
            Map.entry("cluster", ClusterCommand.class),
            Map.entry("alloc", AllocCommands.class),
            Map.entry("audit", AuditCommands.class),
            Map.entry("catalog", CatalogCommands.class),
            Map.entry("completion", CompletionCommand.class),
            Map.entry("deployment", DeploymentCommands.class),
            Map.entry("eval", EvalCommands.class),
            Map.entry("event", EventCommand.class),
            Map.entry("kv", KvCommands.class),
            Map.entry("maint", MaintCommand.class),
            Map.entry("members", MembersCommand.class),
            Map.entry("scaling", ScalingCommands.class),
            Map.entry("service", JobServiceCommands.class),
            Map.entry("services", AgentServiceCommands.class),
            Map.entry("status", StatusCommand.class),
            Map.entry("ui", UiCommand.class),
            Map.entry("job", JobCommands.class),
            Map.entry("journal", JournalCommand.class),
            Map.entry("namespace", NamespaceCommands.class),
            Map.entry("monitor", MonitorCommand.class),
            Map.entry("operator", OperatorCommands.class),
            Map.entry("node", NodeCommands.class),
            Map.entry("reload", ReloadCommand.class),
            Map.entry("server", ServerCommands.class),
            Map.entry("system", SystemCommands.class),
            Map.entry("tls", TlsCommands.class),
            Map.entry("var", VarCommands.class),
            Map.entry("version", VersionCommand.class),
            Map.entry("why", WhyCommand.class),
            Map.entry("watch", WatchCommand.class)));

    /** The commands that may be given without their group's word. */
    private static final Map<String, String> GROUP_BY_SHORTCUT = Map.of(
            "init",
            "job",
            "inspect",
            "job",
            "plan",
            "job",
            "run",
            "job",
            "start",
            "job",
            "stop",
            "job",
            "validate",
            "job",
            "exec",
            "alloc",
            "fs",
            "alloc",
            "logs",
            "alloc");

    static Stream<String> firstWords() {
        return Stream.concat(BY_WORD.keySet().stream(), GROUP_BY_SHORTCUT.keySet().stream());
    }

    static Optional<String> groupOf(String shortcut) {
        return Optional.ofNullable(GROUP_BY_SHORTCUT.get(shortcut));
    }

    /** Reading the annotations of every command would double the start time, so only help and typos pay for it. */
    static List<CommandLine> relevantTo(List<String> words) {
        Class<?> named = words.isEmpty() ? null : BY_WORD.get(words.get(0));
        return named == null
                ? BY_WORD.values().stream().map(CommandLine::new).toList()
                : List.of(narrowed(named, words.subList(1, words.size())));
    }

    /** A group with only the command that the next word names, if it names one. */
    private static CommandLine narrowed(Class<?> type, List<String> rest) {
        Command group = type.getAnnotation(Command.class);
        return Stream.of(group.subcommands())
                .filter(child -> !rest.isEmpty()
                        && child.getAnnotation(Command.class).name().equals(rest.get(0)))
                .findFirst()
                .map(child -> new CommandLine(CommandSpec.create().name(group.name()))
                        .addSubcommand(narrowed(child, rest.subList(1, rest.size()))))
                .orElseGet(() -> new CommandLine(type));
    }
}
