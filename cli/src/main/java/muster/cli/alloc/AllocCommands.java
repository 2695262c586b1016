package muster.cli.alloc;

import picocli.CommandLine.Command;

@Command(
        name = "alloc",
        description = "Inspect allocations and read their logs.",
        subcommands = {AllocLogsCommand.class, AllocStatusCommand.class})
public final class AllocCommands {}
