package muster.hcl.job;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.HclException;
import muster.hcl.source.SourceRange;
import org.jspecify.annotations.Nullable;

/** Gathers the mistakes of a file, so that its author sees them all at once. */
final class Mistakes {
    private static final int MOST_GATHERED = 100;

    // A set, since a dynamic block repeats its mistakes.
    private final Set<Diagnostic> found = new LinkedHashSet<>();
    private int reports;

    void add(SourceRange range, String problem, @Nullable String cure) {
        addAll(List.of(new Diagnostic(range, problem, cure)));
    }

    /** The step's result, or nothing after noting why there is none. */
    <T> Optional<T> attempt(Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (HclException e) {
            addAll(e.diagnostics());
            return Optional.empty();
        }
    }

    void throwIfAny() {
        if (!found.isEmpty()) {
            throw new HclException(found.stream()
                    .sorted(Comparator.comparingInt(mistake -> mistake.range().start()))
                    .toList());
        }
    }

    private void addAll(List<Diagnostic> mistakes) {
        found.addAll(mistakes);
        if (++reports >= MOST_GATHERED) {
            throwIfAny();
        }
    }
}
