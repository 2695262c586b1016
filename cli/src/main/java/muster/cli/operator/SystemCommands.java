package muster.cli.operator;

import picocli.CommandLine.Command;

@Command(name = "system", description = "Maintain the cluster.", subcommands = SystemGcCommand.class)
public final class SystemCommands {}
