package muster.cli.job;

import muster.cli.alloc.ActionCommand;
import picocli.CommandLine.Command;

@Command(
        name = "job",
        description = "Run, inspect and stop jobs.",
        subcommands = {
            ActionCommand.class,
            JobDispatchCommand.class,
            JobHistoryCommand.class,
            JobInspectCommand.class,
            JobPlanCommand.class,
            JobRunCommand.class,
            JobStatusCommand.class,
            JobStopCommand.class,
            JobValidateCommand.class
        })
public final class JobCommands {}
