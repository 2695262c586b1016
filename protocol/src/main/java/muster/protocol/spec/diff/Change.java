package muster.protocol.spec.diff;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

public enum Change {
    NONE,
    ADDED,
    DELETED,
    EDITED;

    static Change between(@Nullable Object before, @Nullable Object after) {
        if (Objects.equals(before, after)) {
            return NONE;
        }
        return before == null ? ADDED : after == null ? DELETED : EDITED;
    }
}
