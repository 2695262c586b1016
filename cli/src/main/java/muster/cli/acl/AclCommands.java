package muster.cli.acl;

import picocli.CommandLine.Command;

@Command(
        name = "acl",
        description = "Manage tokens, policies and roles.",
        subcommands = {BootstrapCommand.class, PolicyCommands.class, RoleCommands.class, TokenCommands.class})
public final class AclCommands {}
