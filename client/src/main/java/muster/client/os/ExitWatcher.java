package muster.client.os;

import com.sun.jna.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Learns on one thread when any watched process ends, whether or not it is the agent's child, and reaps those that are.
 * It waits on pidfds; on a kernel without them (before 5.3) it looks at {@code /proc} ten times a second.
 */
public final class ExitWatcher implements AutoCloseable {
    private static final int POLLFD_BYTES = 8;
    private static final short POLLIN = 1;
    private static final int WITHOUT_PIDFD_MILLIS = 100;

    private static final int SIGNALLED = 128;

    private record Watch(ProcessId process, int pidfd, CompletableFuture<Integer> ended) {}

    private final int wakeUp = Libc.eventfd(0, Libc.O_CLOEXEC);
    private final List<Watch> added = new ArrayList<>();
    private boolean closed;

    public ExitWatcher() {
        Threads.start("exits", this::run);
    }

    /** Completes once the process is gone. Dependent actions run on the watcher's thread and must be brief. */
    public CompletableFuture<ProcessId> watch(ProcessId process) {
        return watchChild(process).thenApply(code -> process);
    }

    /** Likewise, with its exit code or 128 plus the signal that ended it; -1 if it was no child of the agent. */
    public synchronized CompletableFuture<Integer> watchChild(ProcessId process) {
        CompletableFuture<Integer> ended = new CompletableFuture<>();
        if (closed) {
            return ended;
        }
        Watch watch = new Watch(process, (int) Libc.syscall(Libc.SYS_PIDFD_OPEN, process.pid(), 0), ended);
        // Checked after the descriptor is open, which proves that it names this process and no successor.
        if (process.isAlive()) {
            added.add(watch);
            Libc.eventfd_write(wakeUp, 1);
        } else {
            finish(watch);
        }
        return ended;
    }

    private void run() {
        List<Watch> watches = new ArrayList<>();
        while (takeAdded(watches)) {
            watches = awaitChange(watches);
        }
        watches.forEach(ExitWatcher::release);
        Libc.close(wakeUp);
    }

    private synchronized boolean takeAdded(List<Watch> watches) {
        watches.addAll(added);
        added.clear();
        return !closed;
    }

    /** Returns the watches that remain. */
    private List<Watch> awaitChange(List<Watch> watches) {
        int count = watches.size();
        try (Memory table = new Memory((count + 1L) * POLLFD_BYTES)) {
            table.clear();
            for (int i = 0; i <= count; i++) {
                table.setInt(
                        (long) i * POLLFD_BYTES,
                        i == count ? wakeUp : watches.get(i).pidfd());
                table.setShort((long) i * POLLFD_BYTES + 4, POLLIN);
            }
            boolean blind = watches.stream().anyMatch(watch -> watch.pidfd() < 0);
            Libc.poll(table, count + 1L, blind ? WITHOUT_PIDFD_MILLIS : -1);
            if (ready(table, count)) {
                Libc.eventfd_read(wakeUp, new long[1]);
            }
            List<Watch> remaining = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                Watch watch = watches.get(i);
                if (watch.pidfd() < 0 ? !watch.process().isAlive() : ready(table, i)) {
                    finish(watch);
                } else {
                    remaining.add(watch);
                }
            }
            return remaining;
        }
    }

    private static boolean ready(Memory table, int position) {
        return table.getShort((long) position * POLLFD_BYTES + 6) != 0;
    }

    private static void finish(Watch watch) {
        ProcessId process = watch.process();
        int[] status = new int[1];
        boolean reaped = ProcessStat.of(process.pid())
                        .filter(stat -> stat.id().equals(process))
                        .isPresent()
                && Libc.waitpid(process.pid(), status, Libc.WNOHANG) > 0;
        release(watch);
        int signal = status[0] & 0x7f;
        watch.ended().complete(!reaped ? -1 : signal != 0 ? SIGNALLED + signal : (status[0] >> 8) & 0xff);
    }

    private static void release(Watch watch) {
        if (watch.pidfd() >= 0) {
            Libc.close(watch.pidfd());
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            Libc.eventfd_write(wakeUp, 1);
        }
    }
}
