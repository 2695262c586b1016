package muster.cli.node;

import picocli.CommandLine.Command;

@Command(
        name = "node",
        description = "Inspect, drain and label client nodes.",
        subcommands = {
            NodeDrainCommand.class,
            NodeEligibilityCommand.class,
            NodeMetaCommands.class,
            NodePoolCommands.class,
            NodeStatusCommand.class
        })
public final class NodeCommands {}
