package muster.client.allocation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import muster.client.driver.Driver;
import muster.client.driver.Run;
import muster.client.os.Folders;
import muster.client.task.Host;
import muster.client.task.Loop;
import muster.client.task.Work;
import muster.client.task.hook.AllocationHook;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads back what an earlier agent stored. One damaged allocation does not keep the others from being found. */
final class Restoration {
    private static final Logger LOG = LoggerFactory.getLogger(Restoration.class);
    private static final Duration KILL_PATIENCE = Duration.ofSeconds(10);

    record Stored(AllocationStore store, Work work, AllocationStore.Progress progress) {}

    private Restoration() {}

    static List<Stored> read(Path stateRoot, Host host) throws IOException {
        List<Stored> found = new ArrayList<>();
        for (Path folder : Folders.list(stateRoot)) {
            AllocationStore store = new AllocationStore(folder);
            try {
                Optional<Work> work = store.work().read();
                Optional<AllocationStore.Progress> progress = store.progress().read();
                if (work.isPresent() && progress.isPresent()) {
                    found.add(new Stored(store, work.get(), progress.get()));
                } else {
                    discard(store, host);
                }
            } catch (IOException e) {
                LOG.error(
                        "{}. The allocation's tasks are killed, and start afresh if the servers still want them",
                        e.getMessage());
                discard(store, host);
            }
        }
        return found;
    }

    /** Tasks that nobody can account for are ended, or they would run beside their fresh copies. */
    private static void discard(AllocationStore store, Host host) {
        String id = store.folder().getFileName().toString();
        try {
            for (Path folder : Files.isDirectory(store.runs()) ? Folders.list(store.runs()) : List.<Path>of()) {
                for (Driver driver : host.drivers().all()) {
                    driver.recover(Run.in(store.runs(), id, folder.getFileName().toString()))
                            .ifPresent(task -> {
                                task.kill();
                                Loop.await(task.exit(), KILL_PATIENCE);
                            });
                }
            }
            for (AllocationHook.Factory hook : host.hooks().allocation()) {
                hook.abandon(id, store.hooks());
            }
            Folders.delete(store.folder());
        } catch (IOException | IllegalStateException e) {
            LOG.error("Cannot clean up {}: {}", store.folder(), e.toString());
        }
    }
}
