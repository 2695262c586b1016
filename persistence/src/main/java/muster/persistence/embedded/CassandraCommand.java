package muster.persistence.embedded;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import muster.persistence.IoFailures;

/** Readies a node's folder and gives the command that runs it there. */
public final class CassandraCommand {
    private static final List<String> JVM_OPTIONS = List.of(
            "-Xms64m",
            "-Xmn48m",
            "-Xmx512m",
            "-XX:+UseSerialGC",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+PerfDisableSharedMem",
            "-Xlog:cds*=off",
            "--enable-native-access=ALL-UNNAMED",
            "--add-opens=java.base/java.io=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-opens=java.base/jdk.internal.ref=ALL-UNNAMED",
            "-Dcassandra-foreground=yes",
            // By default a thread wakes 500 times a second to read the clock.
            "-Dcassandra.approximate_time_precision_ms=25",
            "-Dcassandra.shutdown_announce_in_ms=0");

    /** On fewer, the optimizing compiler competes with the first minute's work. The launcher treats servers alike. */
    private static final int CORES_FOR_OPTIMIZING = 8;

    private CassandraCommand() {}

    /**
     * Checks the folder and ports and writes the configuration. The command must run in the node's folder.
     *
     * @throws JournalStartException if the node could not start there
     */
    public static List<String> prepare(JournalNode node, JournalGuard guard, List<String> moreJvmOptions) {
        Preflight.folderProblem(node.lockFile())
                .or(() -> Preflight.portProblem(node.contactPoint()))
                .or(() -> Preflight.portProblem(new InetSocketAddress(node.storageAddress(), node.storagePort())))
                .ifPresent(problem -> {
                    throw new JournalStartException("journal: " + problem);
                });
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        if (Runtime.version().feature() >= 23) {
            command.add("--sun-misc-unsafe-memory-access=allow");
        }
        if (Runtime.getRuntime().availableProcessors() < CORES_FOR_OPTIMIZING) {
            command.add("-XX:TieredStopAtLevel=1");
        }
        if (hugePagesAreOnRequest()) {
            command.add("-XX:+UseTransparentHugePages");
        }
        CassandraLibraries.classArchive().ifPresent(archive -> command.add("-XX:SharedArchiveFile=" + archive));
        command.add("-Dcassandra.config=" + writeConfiguration(node, guard).toUri());
        command.add("-Dcassandra.storagedir=" + node.dataDir());
        command.add("-Dmuster.journal.lock=" + node.lockFile());
        command.add("-Dmuster.journal.address=" + node.hostAndPort());
        command.add("-Dmuster.journal.password-file=" + JournalGuard.passwordFile(node));
        command.addAll(moreJvmOptions);
        command.addAll(operatorsOptions());
        command.addAll(List.of("-cp", CassandraLibraries.classPath(), "muster.cassandra.JournalMain"));
        return List.copyOf(command);
    }

    private static boolean hugePagesAreOnRequest() {
        try {
            return Files.readString(Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
                    .contains("[madvise]");
        } catch (IOException notLinux) {
            return false;
        }
    }

    private static List<String> operatorsOptions() {
        String options =
                System.getenv().getOrDefault("MUSTER_JOURNAL_JAVA_OPTS", "").strip();
        return options.isEmpty() ? List.of() : List.of(options.split("\\s+", -1));
    }

    private static Path writeConfiguration(JournalNode node, JournalGuard guard) {
        Path file = node.dataDir().resolve("cassandra.yaml");
        try {
            return Files.writeString(file, yaml(node) + guard.install(node));
        } catch (IOException e) {
            throw new JournalStartException("journal: cannot write %s: %s".formatted(file, IoFailures.reason(e)), e);
        }
    }

    private static String yaml(JournalNode node) {
        String seeds = node.ring().stream()
                .map(peer -> JournalNode.hostAndPort(
                        peer.equals(node.address()) ? node.storageAddress() : peer, node.storagePort()))
                .collect(Collectors.joining(","));
        return String.format(
                Locale.ROOT,
                """
            # Written at every start: edits are lost.
            cluster_name: muster
            partitioner: org.apache.cassandra.dht.Murmur3Partitioner
            endpoint_snitch: SimpleSnitch
            num_tokens: 1
            initial_token: "%d"
            auto_bootstrap: false
            listen_address: "%s"
            rpc_address: "%s"
            native_transport_port: %d
            storage_port: %d
            seed_provider:
              - class_name: org.apache.cassandra.locator.SimpleSeedProvider
                parameters:
                  - seeds: "%s"
            # The default acknowledges a write before it is on disk.
            commitlog_sync: batch
            commit_failure_policy: die
            disk_failure_policy: die
            paxos_variant: v2
            auto_snapshot: false
            user_defined_functions_enabled: false
            key_cache_size: 0MiB
            memtable_heap_space: 64MiB
            commitlog_total_space: 256MiB
            concurrent_reads: 4
            concurrent_writes: 4
            native_transport_max_threads: 16
            """,
                node.token(),
                node.storageAddress().getHostAddress(),
                node.address().getHostAddress(),
                node.port(),
                node.storagePort(),
                seeds);
    }
}
