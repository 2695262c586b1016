package muster.hcl.value;

import muster.hcl.source.HclException;
import muster.hcl.source.SourceRange;
import org.jspecify.annotations.Nullable;

/** A value does not suit its use. Whoever knows where it was written turns this into a located error. */
public final class ValueException extends RuntimeException {
    private final @Nullable String cure;

    public ValueException(String problem) {
        this(problem, null);
    }

    public ValueException(String problem, @Nullable String cure) {
        super(problem, null, false, false);
        this.cure = cure;
    }

    /** The same problem, after a sentence that says what was being attempted. */
    public ValueException within(String context) {
        return new ValueException(context + " " + getMessage(), cure);
    }

    public HclException at(SourceRange range) {
        return range.error(String.valueOf(getMessage()), cure);
    }
}
