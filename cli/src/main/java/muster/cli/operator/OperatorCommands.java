package muster.cli.operator;

import picocli.CommandLine.Command;

@Command(
        name = "operator",
        description = "Back up, inspect and diagnose the cluster.",
        subcommands = {
            OperatorApiCommand.class,
            AutopilotCommands.class,
            DebugCommand.class,
            LoadCommand.class,
            MetricsCommand.class,
            RaftCommands.class,
            OperatorCommands.Root.class,
            SchedulerCommands.class,
            SnapshotCommands.class
        })
public final class OperatorCommands {
    @Command(
            name = "root",
            description = "Manage the keys that encrypt the journal.",
            subcommands = KeyringCommands.class)
    static final class Root {}
}
