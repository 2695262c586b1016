package muster.cli.audit;

import picocli.CommandLine.Command;

@Command(
        name = "audit",
        description = "Read, compare, replay and verify the journal.",
        subcommands = {
            AuditLogCommand.class,
            AuditDiffCommand.class,
            AuditKeyCommand.class,
            AuditReplayCommand.class,
            AuditVerifyCommand.class
        })
public final class AuditCommands {}
