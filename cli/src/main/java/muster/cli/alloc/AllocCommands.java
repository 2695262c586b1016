package muster.cli.alloc;

import picocli.CommandLine.Command;

@Command(
        name = "alloc",
        description = "Look into allocations, and act on their tasks.",
        subcommands = {
            AllocChecksCommand.class,
            AllocExecCommand.class,
            AllocFsCommand.class,
            AllocLogsCommand.class,
            AllocRestartCommand.class,
            AllocSignalCommand.class,
            AllocStatsCommand.class,
            AllocStatusCommand.class,
            AllocStopCommand.class
        })
public final class AllocCommands {}
