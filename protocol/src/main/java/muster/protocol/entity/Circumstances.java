package muster.protocol.entity;

import java.time.Instant;
import muster.protocol.row.Row;
import org.jspecify.annotations.Nullable;

/** What a command may know besides its entity's state. */
public interface Circumstances {
    /** Stands for the index of a change that is decided and not yet in the journal. It equals no real index. */
    long JUST_CHANGED = -1;

    Instant now();

    /** The index at which one of the entity's own rows last changed, 0 if it is absent, or {@link #JUST_CHANGED}. */
    long modifyIndex(Row row);

    /** Whether a check-and-set holds. Null expects nothing, and 0 expects the row to be absent. */
    default boolean satisfies(Row row, @Nullable Long expectedIndex) {
        return expectedIndex == null || (expectedIndex != JUST_CHANGED && expectedIndex == modifyIndex(row));
    }
}
