package muster.protocol.row;

import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The stamps of one table.
 *
 * @param index the latest change of any row
 * @param removedAt the latest removal of any row. It stands in for tombstones, which would need collecting.
 */
public record TableStamps(PSortedMap<String, Stamp> rows, long index, long removedAt) {
    public static final TableStamps EMPTY = new TableStamps(TreePMap.empty(), 0, 0);

    /** Stamps a row. {@code fresh} is the stamp of a row that is created by this change. */
    public TableStamps touched(String key, Stamp fresh) {
        Stamp earlier = rows.get(key);
        Stamp stamp = earlier == null
                ? fresh
                : new Stamp(earlier.createIndex(), fresh.modifyIndex(), earlier.createTime(), fresh.modifyTime());
        return new TableStamps(rows.plus(key, stamp), fresh.modifyIndex(), removedAt);
    }

    public TableStamps removed(String key, long at) {
        return new TableStamps(rows.minus(key), at, at);
    }

    public long indexOf(Scope scope) {
        if (scope instanceof Row row) {
            Stamp stamp = rows.get(row.key());
            return stamp == null ? removedAt : stamp.modifyIndex();
        }
        String prefix = ((Scope.Prefix) scope).prefix();
        if (prefix.isEmpty()) {
            return index;
        }
        long highest = removedAt;
        for (Stamp stamp : Ranges.startingWith(rows, prefix).values()) {
            highest = Math.max(highest, stamp.modifyIndex());
        }
        return highest;
    }
}
