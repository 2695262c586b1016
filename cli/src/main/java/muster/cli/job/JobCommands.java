package muster.cli.job;

import muster.cli.alloc.ActionCommand;
import picocli.CommandLine.Command;

@Command(
        name = "job",
        description = "Run, inspect, change and stop jobs.",
        subcommands = {
            ActionCommand.class,
            JobLists.Allocations.class,
            JobLists.Deployments.class,
            JobDispatchCommand.class,
            JobChanges.Evaluate.class,
            JobHistoryCommand.class,
            JobInitCommand.class,
            JobInspectCommand.class,
            JobChanges.Periodic.class,
            JobPlanCommand.class,
            JobChanges.Promote.class,
            JobRestartCommand.class,
            JobChanges.Revert.class,
            JobRunCommand.class,
            JobChanges.Scale.class,
            JobLists.ScalingEvents.class,
            JobChanges.Start.class,
            JobStatusCommand.class,
            JobStopCommand.class,
            JobTagCommands.class,
            JobValidateCommand.class
        })
public final class JobCommands {}
