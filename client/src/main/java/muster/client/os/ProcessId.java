package muster.client.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Names one process for good: a pid is reused, but never within a boot with the same start time. */
public record ProcessId(String boot, int pid, long startTicks) {
    public static final String THIS_BOOT = SystemFiles.read("/proc/sys/kernel/random/boot_id")
            .orElse("unknown")
            .strip();

    /** Reads what {@link #save} wrote, or a boot id followed by a line of {@code /proc/PID/stat}. */
    public static Optional<ProcessId> load(Path file) {
        String[] lines = SystemFiles.read(file.toString()).orElse("").split("\n", 2);
        return lines.length < 2
                ? Optional.empty()
                : ProcessStat.parse(lines[1]).map(stat -> new ProcessId(lines[0], stat.pid(), stat.startTicks()));
    }

    public void save(Path file) throws IOException {
        Files.writeString(
                file, boot + "\n" + SystemFiles.read("/proc/" + pid + "/stat").orElse(""));
    }

    public boolean isAlive() {
        return ProcessStat.of(pid)
                .filter(stat -> stat.id().equals(this) && !stat.ended())
                .isPresent();
    }

    /** Returns whether the process was there to receive it. */
    public boolean send(Signal signal) {
        return isAlive() && Libc.kill(pid, signal.number()) == 0;
    }

    /** For the leader of a process group. */
    public void sendToGroup(Signal signal) {
        if (isAlive()) {
            Libc.kill(-pid, signal.number());
        }
    }
}
