package muster.client.volume;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import muster.client.allocation.AllocationFolder;
import muster.client.os.Folders;
import muster.client.task.Work;
import muster.client.task.hook.AllocationHook;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.placement.EphemeralDisk;

/**
 * Moves {@code alloc/data} and each task's {@code local} over from the allocation that this one replaces, if that ran on
 * this node. It has ended by now. Each folder moves by one rename, so an agent that dies meanwhile loses nothing.
 */
public record StickyDisk(List<String> tasks, AllocationFolder from, AllocationFolder to, Path done)
        implements AllocationHook {

    /** The allocation whose disk this one is to take. */
    public static Optional<String> sourceFor(Work work) {
        EphemeralDisk disk = work.group().ephemeralDisk();
        return Optional.ofNullable(work.allocation().placement().previous())
                .filter(previous -> previous.matches("[0-9a-f-]+") && (disk.sticky() || disk.migrate()));
    }

    public static Optional<AllocationHook> forAllocation(Work work, AllocationFolder folder, Path state) {
        return sourceFor(work)
                .map(previous -> new StickyDisk(
                        work.group().tasks().stream().map(TaskSpec::name).toList(),
                        new AllocationFolder(folder.root().resolveSibling(previous)),
                        folder,
                        state.resolve("disk-moved")));
    }

    @Override
    public CompletableFuture<?> prepare() throws IOException {
        if (!Files.exists(done)) {
            move(from.shared().resolve("data"), to.shared().resolve("data"));
            for (String task : tasks) {
                move(from.local(task), to.local(task));
            }
            Files.createFile(done);
        }
        return CompletableFuture.completedFuture(true);
    }

    /** The earlier tasks could have put a link in a folder's place. A rename replaces only a folder that is empty. */
    private static void move(Path source, Path target) throws IOException {
        if (Files.isDirectory(source, LinkOption.NOFOLLOW_LINKS)) {
            Folders.create(requireNonNull(target.getParent()), Folders.READABLE);
            Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
