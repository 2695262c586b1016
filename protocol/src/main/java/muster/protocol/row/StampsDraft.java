package muster.protocol.row;

import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** One table's stamps while entries are folded. */
public final class StampsDraft {
    private final MapDraft<String, Stamp> rows;
    private long index;
    private long removedAt;
    private PSortedMap<String, Long> tombstones;

    public StampsDraft(TableStamps stamps) {
        rows = new MapDraft<>(stamps.rows());
        index = stamps.index();
        removedAt = stamps.removedAt();
        tombstones = stamps.tombstones();
    }

    public @Nullable Stamp get(String key) {
        return rows.get(key);
    }

    /** Stamps a row. {@code fresh} is the stamp of a row that is created by this change. */
    public void touch(String key, Stamp fresh) {
        Stamp old = get(key);
        if (old == null) {
            rows.set(key, fresh);
            tombstones = tombstones.minus(key);
        } else {
            rows.set(key, new Stamp(old.createIndex(), fresh.modifyIndex(), old.createTime(), fresh.modifyTime()));
        }
        index = fresh.modifyIndex();
    }

    /** Removes a row. When its table has no room for another tombstone, they all go. */
    public void remove(Row row, long at) {
        rows.set(row.key(), null);
        index = at;
        if (tombstones.size() < row.table().mostTombstones()) {
            tombstones = tombstones.plus(row.key(), at);
        } else {
            removedAt = at;
            tombstones = TreePMap.empty();
        }
    }

    public TableStamps build() {
        return new TableStamps(rows.build(), index, removedAt, tombstones);
    }
}
