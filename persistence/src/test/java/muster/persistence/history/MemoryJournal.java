package muster.persistence.history;

import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import muster.persistence.checkpoint.CheckpointShelf;
import muster.persistence.checkpoint.Checkpoints;
import muster.persistence.checkpoint.Manifest;
import muster.persistence.codec.Codec;
import muster.persistence.index.IndexShelf;
import muster.persistence.index.Segment;
import muster.persistence.lease.ClusterRecord;
import muster.persistence.lease.RecordStore;
import muster.persistence.log.Log;
import muster.persistence.log.Position;
import muster.persistence.log.StoredBatch;
import muster.protocol.schema.Bytes;

/** The journal's database in memory. Tests can reach into it to do damage. */
public final class MemoryJournal implements Log, CheckpointShelf, RecordStore, IndexShelf {
    private static final int PAGE = 32;

    public final NavigableMap<Long, StoredBatch> batches = new ConcurrentSkipListMap<>();
    public final NavigableMap<Long, Manifest> manifests = new ConcurrentSkipListMap<>();
    public final Map<List<Long>, Bytes> chunks = new ConcurrentHashMap<>();
    public final NavigableMap<Long, List<Bytes>> segments = new ConcurrentSkipListMap<>();
    private ClusterRecord record = ClusterRecord.NONE;
    private long floor;

    public Storage storage() {
        return through(Supplier::get);
    }

    /** Decides whether and when a call reaches the database, and whether its answer comes back. */
    public interface Route {
        CompletionStage<?> carry(Supplier<CompletionStage<?>> call);
    }

    /** The database as seen over a route that can fail. */
    public Storage through(Route route) {
        Object proxy = Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Log.class, CheckpointShelf.class, RecordStore.class, IndexShelf.class},
                (self, method, arguments) -> route.carry(() -> {
                    try {
                        return (CompletionStage<?>) method.invoke(this, arguments);
                    } catch (ReflectiveOperationException e) {
                        throw new LinkageError(method.getName(), e);
                    }
                }));
        return new Storage(
                (Log) proxy,
                new Checkpoints((CheckpointShelf) proxy),
                (RecordStore) proxy,
                (IndexShelf) proxy,
                () -> {});
    }

    /** Appends a batch that is whole and in its place, in a format that no release has yet. Returns it. */
    public StoredBatch appendFromALaterRelease() {
        while (true) {
            StoredBatch last = batches.lastEntry().getValue();
            Position end = last.position();
            Bytes body = Bytes.copyOf(new byte[] {Codec.SEALED_FORMAT_VERSION + 1, 7, 7, 7});
            Bytes numbers = Bytes.copyOf(ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(end.sequence() + 1)
                    .putLong(last.epoch())
                    .array());
            Position next = new Position(
                    end.sequence() + 1, end.index() + 1, end.time(), Bytes.sha256(end.hash(), numbers, body));
            StoredBatch batch = new StoredBatch(next, last.epoch(), end.hash(), body);
            if (batches.putIfAbsent(batch.sequence(), batch) == null) {
                return batch;
            }
        }
    }

    private static <T> CompletionStage<T> done(T value) {
        return CompletableFuture.completedFuture(value);
    }

    @Override
    public CompletionStage<StoredBatch> append(StoredBatch batch) {
        return done(batches.computeIfAbsent(batch.sequence(), sequence -> batch));
    }

    @Override
    public CompletionStage<List<StoredBatch>> readFrom(long sequence) {
        return done(batches.subMap(sequence, sequence + PAGE).values().stream().toList());
    }

    @Override
    public CompletionStage<Optional<Position>> positionOf(long sequence) {
        return done(Optional.ofNullable(batches.get(sequence)).map(StoredBatch::position));
    }

    @Override
    public CompletionStage<List<StoredBatch>> read(List<Long> sequences) {
        return done(
                sequences.stream().map(batches::get).filter(Objects::nonNull).toList());
    }

    @Override
    public CompletionStage<?> putSegment(long segment, List<Bytes> buckets) {
        return done(segments.put(segment, buckets));
    }

    @Override
    public CompletionStage<SortedMap<Long, Bytes>> bucket(long era, int bucket) {
        SortedMap<Long, Bytes> rows = new TreeMap<>();
        segments.subMap(era * Segment.PER_ERA, (era + 1) * Segment.PER_ERA)
                .forEach((segment, buckets) -> rows.put(segment, buckets.get(bucket)));
        return done(rows);
    }

    @Override
    public CompletionStage<?> dropSegments(long era, long below) {
        return done(segments.keySet().removeIf(segment -> Segment.era(segment) == era && segment < below));
    }

    @Override
    public synchronized CompletionStage<Long> floor() {
        return done(floor);
    }

    @Override
    public synchronized CompletionStage<Void> dropThrough(long sequence) {
        floor = Math.max(floor, sequence);
        batches.headMap(sequence, true).clear();
        return done(null);
    }

    @Override
    public CompletionStage<List<Manifest>> manifests() {
        return done(List.copyOf(manifests.values()));
    }

    @Override
    public CompletionStage<?> putManifest(Manifest manifest) {
        return done(manifests.put(manifest.position().sequence(), manifest));
    }

    @Override
    public CompletionStage<?> putChunk(long sequence, int number, Bytes chunk) {
        return done(chunks.put(List.of(sequence, (long) number), chunk));
    }

    @Override
    public CompletionStage<Optional<Bytes>> chunk(long sequence, int number) {
        return done(Optional.ofNullable(chunks.get(List.of(sequence, (long) number))));
    }

    @Override
    public CompletionStage<List<Long>> chunked() {
        return done(chunks.keySet().stream().map(key -> key.get(0)).distinct().toList());
    }

    @Override
    public CompletionStage<?> remove(long sequence) {
        manifests.remove(sequence);
        return done(chunks.keySet().removeIf(key -> key.get(0) == sequence));
    }

    @Override
    public synchronized CompletionStage<ClusterRecord> read() {
        return done(record);
    }

    @Override
    public synchronized CompletionStage<ClusterRecord> replace(ClusterRecord expected, ClusterRecord next) {
        if (record.equals(expected)) {
            record = next;
        }
        return done(record);
    }
}
