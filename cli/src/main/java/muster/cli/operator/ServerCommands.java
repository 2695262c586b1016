package muster.cli.operator;

import picocli.CommandLine.Command;

@Command(
        name = "server",
        description = "Inspect the servers, and join regions.",
        subcommands = {ServerForceLeaveCommand.class, ServerJoinCommand.class, ServerMembersCommand.class})
public final class ServerCommands {}
