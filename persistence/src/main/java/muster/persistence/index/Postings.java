package muster.persistence.index;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import muster.persistence.Stages;
import muster.persistence.keys.KeySource;
import muster.persistence.log.Log;
import muster.persistence.log.StoredBatch;
import muster.protocol.audit.Term;
import muster.protocol.control.UnavailableException;
import muster.protocol.schema.Bytes;

/**
 * Which batches of one segment have which terms. A term's hash picks a bucket, and the rest of the hash shares an
 * {@code int} with the batch's offset in the segment. A collision only costs the read of a batch for nothing.
 *
 * <p>A stored bucket is the terms' edition, and then those numbers in order.
 */
final class Postings {
    static final int BUCKETS = 64;

    private static final int OFFSET_MASK = Segment.BATCHES - 1;

    private final int[][] buckets = new int[BUCKETS][0];
    private final int[] sizes = new int[BUCKETS];
    private long next;

    /** @param first the number of the segment's first batch that retention has kept */
    Postings(long first) {
        next = first;
    }

    /** The finalizer of MurmurHash3, since the hash of a string keeps similar strings close. It must never change. */
    private static int hash(Term term) {
        int hash = 31 * term.value().hashCode() + term.facet().name().hashCode();
        hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
        hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
        return hash ^ (hash >>> 16);
    }

    static int bucketOf(Term term) {
        return hash(term) & (BUCKETS - 1);
    }

    /** Takes in the log up to that batch of this segment. It needs no key, since no term is a secret. */
    synchronized void extendTo(long last, Log log) {
        while (next <= last) {
            List<StoredBatch> batches = Stages.await(log.readFrom(next));
            if (batches.isEmpty()) {
                throw new UnavailableException("the journal did not give batch " + next);
            }
            batches.stream().filter(batch -> batch.sequence() <= last).forEach(this::add);
        }
    }

    private void add(StoredBatch batch) {
        int offset = (int) (batch.sequence() & OFFSET_MASK);
        batch.decode(KeySource.NONE).entries().stream()
                .flatMap(entry -> Term.of(entry).stream())
                .mapToInt(Postings::hash)
                .distinct()
                .forEach(hash -> add(hash & (BUCKETS - 1), (hash & ~OFFSET_MASK) | offset));
        next = batch.sequence() + 1;
    }

    private void add(int bucket, int posting) {
        if (sizes[bucket] == buckets[bucket].length) {
            buckets[bucket] = Arrays.copyOf(buckets[bucket], Math.max(16, 2 * sizes[bucket]));
        }
        buckets[bucket][sizes[bucket]++] = posting;
    }

    synchronized Bytes bucket(int bucket) {
        Arrays.sort(buckets[bucket], 0, sizes[bucket]);
        ByteBuffer stored = ByteBuffer.allocate(Integer.BYTES * (1 + sizes[bucket]));
        stored.asIntBuffer().put(Term.EDITION).put(buckets[bucket], 0, sizes[bucket]);
        return Bytes.copyOf(stored.array());
    }

    List<Bytes> buckets() {
        List<Bytes> all = new ArrayList<>();
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            all.add(bucket(bucket));
        }
        return all;
    }

    static boolean isUsable(Bytes bucket) {
        return editionOf(bucket) == Term.EDITION;
    }

    /** 0 for a bucket that is missing or cut short. */
    static int editionOf(Bytes bucket) {
        return bucket.size() < Integer.BYTES ? 0 : bucket.asBuffer().getInt();
    }

    /** The offsets of the batches that may have the term. */
    static BitSet find(Bytes bucket, Term term) {
        IntBuffer postings = bucket.asBuffer().asIntBuffer();
        int wanted = hash(term) & ~OFFSET_MASK;
        int low = 1;
        int high = postings.limit();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (postings.get(middle) < wanted) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        BitSet offsets = new BitSet(Segment.BATCHES);
        for (int at = low; at < postings.limit() && (postings.get(at) & ~OFFSET_MASK) == wanted; at++) {
            offsets.set(postings.get(at) & OFFSET_MASK);
        }
        return offsets;
    }
}
