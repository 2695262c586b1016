package muster.cli.audit;

import muster.cli.terminal.Action;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import muster.persistence.audit.Verification;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "verify",
        description =
                "Check the journal's indexes, hashes and checkpoints against a full replay. Exits with 1 at the first bad index.",
        footer = {"", "Example:", "  muster audit verify -config /etc/muster.d"})
final class AuditVerifyCommand implements Action {
    @Mixin
    JournalFlags source = new JournalFlags();

    @Override
    public int run(Terminal terminal) {
        return source.read(terminal, (journal, progress) -> {
            Verification found = journal.verify(progress);
            if (!(found instanceof Verification.Sound sound)) {
                throw new CommandFailure(((Verification.Damaged) found).message());
            }
            terminal.out()
                    .printf(
                            "The journal is sound: entries %d to %d, and %s%n",
                            sound.firstIndex(), sound.lastIndex(), Words.count(sound.checkpoints(), "checkpoint"));
            return 0;
        });
    }
}
