package muster.hcl.job;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import muster.hcl.source.SourceRange;
import muster.protocol.spec.field.FieldPath;
import org.jspecify.annotations.Nullable;

/** Where in a file each field of a job was written. */
final class Origins {
    private static final Set<String> HANDED_DOWN =
            Set.of("update", "reschedule", "migrate", "restart", "vault", "secret", "task");

    private final SourceRange job;
    private final Map<List<String>, SourceRange> ranges = new HashMap<>();

    Origins(SourceRange job) {
        this.job = job;
    }

    void note(FieldPath path, SourceRange range) {
        ranges.putIfAbsent(path.steps(), range);
    }

    SourceRange nearest(FieldPath path) {
        List<String> steps = path.steps();
        for (int length = steps.size(); length > 0; length--) {
            SourceRange range = writtenOrInherited(steps.subList(0, length));
            if (range != null) {
                return range;
            }
        }
        return job;
    }

    /** A path starts with up to two pairs of steps, for the group and the task, and a block further out lacks them. */
    private @Nullable SourceRange writtenOrInherited(List<String> steps) {
        SourceRange range = ranges.get(steps);
        for (int owner = 4; range == null && owner > 0; owner -= 2) {
            if (owner < steps.size() && HANDED_DOWN.contains(steps.get(owner))) {
                range = writtenOrInherited(Stream.concat(
                                steps.stream().limit(owner - 2), steps.stream().skip(owner))
                        .toList());
            }
        }
        return range;
    }
}
