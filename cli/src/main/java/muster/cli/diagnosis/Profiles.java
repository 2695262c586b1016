package muster.cli.diagnosis;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import jdk.jfr.Recording;

/** The JVM's answers to Go's profiles. None shows a value from the heap or the environment. Every method blocks. */
final class Profiles {
    private static final long LARGEST_RECORDING = 32L << 20;
    private static final Duration SLOW = Duration.ofMillis(10);

    // Listed, since the JDK's own settings also record the environment, other processes' arguments and exceptions'
    // messages.
    private static final List<String> ALWAYS =
            List.of("ObjectAllocationSample", "GarbageCollection", "GCHeapSummary", "GCPhasePause");
    private static final List<String> WAITS = List.of(
            "JavaMonitorEnter",
            "ThreadPark",
            "SocketRead",
            "SocketWrite",
            "FileForce",
            "FileWrite",
            "ExecuteVMOperation");

    private Profiles() {}

    static String threads() {
        return command("threadPrint");
    }

    /** Without a collection first, garbage is counted too. With one, the process pauses for it. */
    static String heap(boolean collecting) {
        return collecting ? command("gcClassHistogram") : command("gcClassHistogram", "-all");
    }

    private static String command(String name, String... arguments) {
        try {
            return String.valueOf(ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            name,
                            new Object[] {arguments},
                            new String[] {String[].class.getName()}));
        } catch (JMException e) {
            throw new IllegalStateException("this JVM has no diagnostic command " + name, e);
        }
    }

    /** A flight recording of stacks, allocations and collections, which ends early once the latch is open. */
    static byte[] recording(Duration length, boolean withWaits, CountDownLatch abandoned)
            throws IOException, InterruptedException {
        Path file = Files.createTempFile("muster-", ".jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
            recording.enable("jdk.CPULoad").withPeriod(Duration.ofSeconds(1));
            ALWAYS.forEach(
                    event -> recording.enable("jdk." + event).withStackTrace().with("throttle", "150/s"));
            if (withWaits) {
                WAITS.forEach(event ->
                        recording.enable("jdk." + event).withStackTrace().withThreshold(SLOW));
            }
            recording.setMaxSize(LARGEST_RECORDING);
            recording.start();
            if (abandoned.await(length.toMillis(), TimeUnit.MILLISECONDS)) {
                return new byte[0];
            }
            recording.stop();
            recording.dump(file);
            return Files.readAllBytes(file);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    /** The words that started the process, separated by NUL as in Go. */
    static String commandLine() {
        ProcessHandle.Info process = ProcessHandle.current().info();
        return String.join(
                "\0",
                withoutSecrets(Stream.concat(
                                process.command().stream(),
                                process.arguments().stream().flatMap(Stream::of))
                        .toList()));
    }

    static List<String> withoutSecrets(List<String> words) {
        List<String> shown = new ArrayList<>();
        boolean valueFollows = false;
        for (String word : words) {
            String[] parts = word.split("=", 2);
            boolean secret = parts[0].matches("(?i)-.*(token|secret|password|encrypt).*");
            if (valueFollows) {
                shown.add(HostReport.REDACTED);
            } else {
                shown.add(secret && parts.length > 1 ? parts[0] + "=" + HostReport.REDACTED : word);
            }
            valueFollows = !valueFollows && secret && parts.length == 1;
        }
        return shown;
    }
}
