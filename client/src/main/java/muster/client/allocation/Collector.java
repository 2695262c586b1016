package muster.client.allocation;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;
import muster.client.ClientSettings;
import muster.client.os.DiskUsage;
import muster.client.os.Folders;
import muster.client.os.Threads;
import muster.client.volume.StickyDisk;
import muster.protocol.allocation.ClientStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes the folders of allocations that have ended, oldest first. Deleting is slow, so it has a thread of its own. */
final class Collector implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Collector.class);

    private final ClientSettings.Gc limits;
    private final Path allocRoot;
    private final ExecutorService thread = Threads.queueing("gc", 1);

    Collector(ClientSettings.Gc limits, Path allocRoot) {
        this.limits = limits;
        this.allocRoot = allocRoot;
    }

    /** Those that may go, in the order in which they should. One whose disk a replacement has yet to take may not. */
    static List<AllocationRunner> candidates(Collection<AllocationRunner> all) {
        Set<String> bequeathing = all.stream()
                .filter(runner -> runner.report().status() == ClientStatus.PENDING)
                .flatMap(runner -> StickyDisk.sourceFor(runner.work()).stream())
                .collect(Collectors.toSet());
        return all.stream()
                .filter(AllocationRunner::isAcknowledged)
                .filter(runner ->
                        !bequeathing.contains(runner.work().allocation().id()))
                .sorted(Comparator.comparing(Collector::endOf))
                .toList();
    }

    private static Instant endOf(AllocationRunner runner) {
        return runner.report().tasks().values().stream()
                .map(task -> requireNonNullElse(task.finishedAt(), Instant.EPOCH))
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }

    int excess(int allocations) {
        return Math.max(0, allocations - limits.maxAllocations());
    }

    boolean diskIsTight() {
        try {
            DiskUsage usage = DiskUsage.of(allocRoot);
            return usage.usedPercent() > limits.diskThreshold() || usage.inodesUsedPercent() > limits.inodeThreshold();
        } catch (IOException e) {
            LOG.warn("{}", e.getMessage());
            return false;
        }
    }

    void deleteSecrets(AllocationFolder files) {
        thread.execute(() -> {
            try {
                files.destroySecrets();
            } catch (IOException e) {
                LOG.warn("Cannot remove the secrets in {}: {}", files.root(), e.toString());
            }
        });
    }

    /** Stops at the first failure, so that the state that leads to the files outlasts them. */
    void delete(AllocationFolder files, Path state) {
        thread.execute(() -> {
            try {
                files.destroySecrets();
                Folders.delete(files.root());
                Folders.delete(state);
            } catch (IOException e) {
                LOG.warn("Cannot remove {}: {}", files.root(), e.toString());
            }
        });
    }

    /** Completes once all deletions asked for so far are over. */
    CompletableFuture<Boolean> caughtUp() {
        return CompletableFuture.supplyAsync(() -> true, thread);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
