package muster.cli.operator;

import picocli.CommandLine.Command;

@Command(name = "server", description = "Inspect the servers.", subcommands = ServerMembersCommand.class)
public final class ServerCommands {}
