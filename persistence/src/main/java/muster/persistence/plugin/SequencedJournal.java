package muster.persistence.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.apache.pekko.persistence.AtomicWrite;
import org.apache.pekko.persistence.PersistentRepr;
import org.apache.pekko.persistence.journal.japi.AsyncWriteJournal;
import scala.concurrent.Future;
import scala.jdk.javaapi.CollectionConverters;
import scala.jdk.javaapi.FutureConverters;

/**
 * The Pekko Persistence journal plugin. It hands writes to the sequencer, which orders and fences them. It replays
 * nothing, because {@link ViewSnapshotStore} has given the entity its whole state.
 */
public final class SequencedJournal extends AsyncWriteJournal {
    public static final String ID = "muster.journal";

    private final JournalBackend backend = JournalSetup.backendOf(context().system());

    @Override
    public Future<Iterable<Optional<Exception>>> doAsyncWriteMessages(Iterable<AtomicWrite> messages) {
        CompletionStage<Void> stored = CompletableFuture.allOf();
        List<Optional<Exception>> accepted = new ArrayList<>();
        for (AtomicWrite message : messages) {
            accepted.add(Optional.empty());
            for (PersistentRepr persisted : CollectionConverters.asJava(message.payload())) {
                stored = stored.thenCompose(earlier -> backend.append((SizedWrite) persisted.payload()));
            }
        }
        return FutureConverters.asScala(stored.thenApply(done -> accepted));
    }

    @Override
    public Future<Void> doAsyncReplayMessages(
            String persistenceId, long from, long to, long max, Consumer<PersistentRepr> replay) {
        return FutureConverters.asScala(CompletableFuture.allOf());
    }

    @Override
    public Future<Long> doAsyncReadHighestSequenceNr(String persistenceId, long from) {
        return FutureConverters.asScala(CompletableFuture.completedFuture(from));
    }

    @Override
    public Future<Void> doAsyncDeleteMessagesTo(String persistenceId, long to) {
        return FutureConverters.asScala(CompletableFuture.failedFuture(
                new UnsupportedOperationException("only retention removes entries from the journal")));
    }
}
