package muster.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import muster.it.support.Agent;
import muster.it.support.Heap;
import muster.it.support.Patiently;

/** What one agent holds, measured from outside. */
record Usage(long heapKib, long threads, long descriptors, long series) {
    private static final int SAMPLES = 5;

    /** The least of a few samples, since a moment's requests also take threads and sockets. */
    static Usage of(Agent agent) {
        List<Usage> samples =
                Stream.generate(() -> sample(agent)).limit(SAMPLES).toList();
        return new Usage(
                least(samples, Usage::heapKib),
                least(samples, Usage::threads),
                least(samples, Usage::descriptors),
                least(samples, Usage::series));
    }

    private static long least(List<Usage> samples, ToLongFunction<Usage> figure) {
        return samples.stream().mapToLong(figure).min().orElseThrow();
    }

    private static Usage sample(Agent agent) {
        Patiently.sleep(Duration.ofSeconds(2));
        Path process = Path.of("/proc", String.valueOf(agent.program().pid()));
        String metrics = agent.http()
                .call("GET", "/v1/metrics?format=prometheus", "", Duration.ofSeconds(30))
                .body();
        try {
            return new Usage(
                    Heap.liveBytes(agent) / 1024,
                    count(process.resolve("task")),
                    count(process.resolve("fd")),
                    metrics.lines().filter(line -> line.startsWith("nomad_")).count());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long count(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.count();
        }
    }

    void assertWithinATenthOf(Usage earlier, String who) {
        assertThat((double) heapKib).as("heap of " + who).isLessThanOrEqualTo(1.1 * earlier.heapKib);
        assertThat((double) threads).as("threads of " + who).isLessThanOrEqualTo(1.1 * earlier.threads);
        assertThat((double) descriptors).as("descriptors of " + who).isLessThanOrEqualTo(1.1 * earlier.descriptors);
        assertThat((double) series).as("series of " + who).isLessThanOrEqualTo(1.1 * earlier.series);
    }
}
