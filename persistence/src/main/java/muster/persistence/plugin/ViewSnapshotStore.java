package muster.persistence.plugin;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import muster.protocol.entity.EntityId;
import org.apache.pekko.persistence.SelectedSnapshot;
import org.apache.pekko.persistence.SnapshotMetadata;
import org.apache.pekko.persistence.SnapshotSelectionCriteria;
import org.apache.pekko.persistence.snapshot.japi.SnapshotStore;
import scala.concurrent.Future;
import scala.jdk.javaapi.FutureConverters;

/**
 * The Pekko Persistence snapshot plugin: an entity recovers from its server's view. If the view lags, the entity's first
 * write fails the sequencer's check, and it recovers again.
 */
public final class ViewSnapshotStore extends SnapshotStore {
    public static final String ID = "muster.snapshots";

    private final JournalBackend backend = JournalSetup.backendOf(context().system());

    @Override
    public Future<Optional<SelectedSnapshot>> doLoadAsync(String persistenceId, SnapshotSelectionCriteria criteria) {
        return FutureConverters.asScala(backend.view().thenApply(view -> {
            SnapshotMetadata metadata = new SnapshotMetadata(
                    persistenceId, view.index(), view.time().toEpochMilli());
            return Optional.of(SelectedSnapshot.create(metadata, EntityState.in(view, EntityId.parse(persistenceId))));
        }));
    }

    @Override
    public Future<Void> doSaveAsync(SnapshotMetadata metadata, Object snapshot) {
        return readOnly();
    }

    @Override
    public Future<Void> doDeleteAsync(SnapshotMetadata metadata) {
        return readOnly();
    }

    @Override
    public Future<Void> doDeleteAsync(String persistenceId, SnapshotSelectionCriteria criteria) {
        return readOnly();
    }

    private static Future<Void> readOnly() {
        return FutureConverters.asScala(CompletableFuture.failedFuture(
                new UnsupportedOperationException("checkpoints hold the whole view, never one entity")));
    }
}
