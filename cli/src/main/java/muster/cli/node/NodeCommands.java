package muster.cli.node;

import picocli.CommandLine.Command;

@Command(name = "node", description = "Inspect client nodes.", subcommands = NodeStatusCommand.class)
public final class NodeCommands {}
