package muster.it.bench;

import java.util.List;

/** How long each of some operations took, and all of them together. */
record Timings(List<Long> nanos, long allNanos) {
    Timings {
        nanos = nanos.stream().sorted().toList();
    }

    double perSecond() {
        return nanos.size() * 1e9 / allNanos;
    }

    double millisAt(double percentile) {
        return nanos.get((int) Math.ceil(nanos.size() * percentile / 100) - 1) / 1e6;
    }

    String spread() {
        return "median %.1f ms, 99th percentile %.1f ms, longest %.0f ms, of %d"
                .formatted(millisAt(50), millisAt(99), millisAt(100), nanos.size());
    }
}
