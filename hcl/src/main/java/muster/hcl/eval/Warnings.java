package muster.hcl.eval;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import muster.hcl.source.Diagnostic;

/** The first warnings about a file. The rest are not even worded. */
final class Warnings {
    private static final int MOST = 20;

    private final List<Diagnostic> kept = new ArrayList<>();

    void add(Supplier<Diagnostic> warning) {
        if (kept.size() < MOST) {
            kept.add(warning.get());
        }
    }

    List<Diagnostic> toList() {
        return List.copyOf(kept);
    }
}
