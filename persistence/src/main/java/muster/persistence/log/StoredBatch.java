package muster.persistence.log;

import java.nio.ByteBuffer;
import java.util.List;
import muster.persistence.codec.Codec;
import muster.persistence.keys.KeySource;
import muster.persistence.keys.RootKey;
import muster.protocol.journal.Batch;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.journal.Write;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One row of the log. Its hash covers the hash before it, so a fork or damage breaks the chain.
 *
 * @param epoch that of the leader that wrote it
 */
public record StoredBatch(Position position, long epoch, Bytes previousHash, Bytes body) {

    public static StoredBatch after(Position previous, long epoch, Batch batch, @Nullable RootKey key) {
        Bytes body = Bytes.copyOf(Codec.BATCHES.seal(batch, key));
        long sequence = previous.sequence() + 1;
        Bytes hash = hash(previous.hash(), sequence, epoch, body);
        return new StoredBatch(
                new Position(sequence, batch.lastIndex(), batch.time(), hash), epoch, previous.hash(), body);
    }

    private static Bytes hash(Bytes previous, long sequence, long epoch, Bytes body) {
        byte[] header = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(sequence)
                .putLong(epoch)
                .array();
        return Bytes.sha256(previous, Bytes.copyOf(header), body);
    }

    public long sequence() {
        return position.sequence();
    }

    /** Decodes the batch, having checked that it is whole and follows the given position. */
    public Batch openAfter(Position previous, Annex annex) {
        long first = previous.index() + 1;
        if (sequence() != previous.sequence() + 1) {
            throw new DamagedJournalException(first, "batch %d is missing".formatted(previous.sequence() + 1));
        }
        if (!previousHash.equals(previous.hash())) {
            throw new DamagedJournalException(first, "batch %d follows another history".formatted(sequence()));
        }
        Batch batch = decode(annex, first);
        if (batch.firstIndex() != Batch.indexAfter(previous.index(), batch.writes())) {
            throw misnumbered(first);
        }
        return withRestoredState(batch, annex);
    }

    /** Decodes a batch that is read out of turn, having checked that it is whole. */
    public Batch open(Annex annex) {
        return withRestoredState(decode(annex), annex);
    }

    /** The same for entries that will not be folded: a restore's state is not loaded. */
    public Batch decode(KeySource keys) {
        return decode(keys, position.index());
    }

    private Batch decode(KeySource keys, long blamed) {
        if (!position.hash().equals(hash(previousHash, sequence(), epoch, body))) {
            throw new DamagedJournalException(blamed, "batch %d does not match its hash".formatted(sequence()));
        }
        Batch batch = Codec.BATCHES.decode(body.toArray(), keys);
        if (batch.lastIndex() != position.index() || !batch.time().equals(position.time())) {
            throw misnumbered(blamed);
        }
        return batch;
    }

    private DamagedJournalException misnumbered(long blamed) {
        return new DamagedJournalException(blamed, "batch %d has the wrong indexes or time".formatted(sequence()));
    }

    private static Batch withRestoredState(Batch batch, Annex annex) {
        Write opening = batch.writes().get(0);
        SnapshotRestored restore = SnapshotRestored.in(opening);
        return restore == null
                ? batch
                : new Batch(
                        batch.firstIndex(), batch.time(), List.of(restore.holding(opening, annex.stateOf(restore))));
    }
}
