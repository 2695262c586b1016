package muster.cli;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.cli.acl.AclCommands;
import muster.cli.agent.AgentCommand;
import muster.cli.alloc.ActionCommand;
import muster.cli.alloc.AllocCommands;
import muster.cli.audit.AuditCommands;
import muster.cli.audit.WhyCommand;
import muster.cli.cluster.ClusterCommand;
import muster.cli.eval.EvalCommands;
import muster.cli.job.JobCommands;
import muster.cli.journal.JournalCommand;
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
import muster.cli.watch.WatchCommand;
import picocli.CommandLine.Command;

/** The first words that {@code muster} knows. */
@Command(
        name = "muster",
        synopsisSubcommandLabel = "COMMAND",
        description = "Runs jobs on a fleet of machines, and can replay and explain any past state.",
        footer = {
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
            Map.entry("eval", EvalCommands.class),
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

    /** Reading the annotations of every command would double the start time, so only help and typos pay for it. */
    static Collection<Class<?>> relevantTo(String firstWord) {
        Class<?> named = BY_WORD.get(firstWord);
        return named == null ? BY_WORD.values() : List.of(named);
    }
}
