package muster.cli.eval;

import picocli.CommandLine.Command;

@Command(name = "eval", description = "Inspect the scheduler's evaluations.", subcommands = EvalStatusCommand.class)
public final class EvalCommands {}
