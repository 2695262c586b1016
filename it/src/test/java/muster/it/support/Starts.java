package muster.it.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A file in which real tasks note their process ids, so that the truth does not come from Muster. */
public record Starts(Path file) implements AutoCloseable {

    public List<Long> all() {
        try {
            return Files.exists(file)
                    ? Files.readAllLines(file).stream().map(Long::valueOf).toList()
                    : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<Long> running() {
        return sleepers().map(ProcessHandle::pid).toList();
    }

    public List<Long> awaitRunning(int count) {
        Patiently.until(count + " running tasks", () -> running().size() == count);
        return running();
    }

    private Stream<ProcessHandle> sleepers() {
        return all().stream()
                .flatMap(pid -> ProcessHandle.of(pid).stream())
                .filter(process -> process.info().commandLine().orElse("").endsWith("sleep 3600"));
    }

    /** Tasks outlive their agents, so tests end them. */
    @Override
    public void close() {
        sleepers().forEach(ProcessHandle::destroyForcibly);
    }
}
