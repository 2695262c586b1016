package muster.cli.variable;

import picocli.CommandLine.Command;

@Command(
        name = "var",
        description = "Store and read variables.",
        subcommands = {
            VarGetCommand.class,
            VarListCommand.class,
            VarLockCommand.class,
            VarPurgeCommand.class,
            VarPutCommand.class
        })
public final class VarCommands {}
