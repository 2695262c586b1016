package muster.protocol.row;

import java.util.Map;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The stamps of one table.
 *
 * @param index the latest change of any row
 * @param removedAt the latest removal of a row that has no tombstone. It stands in for all of theirs.
 * @param tombstones when rows were removed, so that a removal raises only the indexes of reads that cover it
 */
public record TableStamps(
        PSortedMap<String, Stamp> rows, long index, long removedAt, PSortedMap<String, Long> tombstones) {
    public static final TableStamps EMPTY = new TableStamps(TreePMap.empty(), 0, 0, TreePMap.empty());

    /** As if every row had changed at that index, and any other had been removed. Their times stay. */
    public TableStamps allChangedAt(long at) {
        PSortedMap<String, Stamp> changed = rows;
        for (Map.Entry<String, Stamp> row : rows.entrySet()) {
            Stamp stamp = row.getValue();
            changed = changed.plus(
                    row.getKey(), new Stamp(stamp.createIndex(), at, stamp.createTime(), stamp.modifyTime()));
        }
        return new TableStamps(changed, at, at, TreePMap.empty());
    }

    public long indexOf(Scope scope) {
        if (scope instanceof Row row) {
            Stamp stamp = rows.get(row.key());
            return stamp == null ? tombstones.getOrDefault(row.key(), removedAt) : stamp.modifyIndex();
        }
        String prefix = ((Scope.Prefix) scope).prefix();
        if (prefix.isEmpty()) {
            return index;
        }
        long highest = removedAt;
        for (Stamp stamp : Ranges.startingWith(rows, prefix).values()) {
            highest = Math.max(highest, stamp.modifyIndex());
        }
        for (long removal : Ranges.startingWith(tombstones, prefix).values()) {
            highest = Math.max(highest, removal);
        }
        return highest;
    }
}
