package muster.cli.audit;

import picocli.CommandLine.Command;

@Command(
        name = "audit",
        description = "Read, replay and verify the journal.",
        subcommands = {AuditLogCommand.class, AuditReplayCommand.class, AuditVerifyCommand.class})
public final class AuditCommands {}
