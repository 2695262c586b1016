package muster.client.api.port;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.client.os.SystemFiles;
import muster.client.os.Threads;

/**
 * Notices callers that hang up while they wait for an answer. Nothing reads from them meanwhile, so without this an
 * abandoned blocking query would hold a thread here, and a subscription on a server, until its wait ran out. It looks
 * in the kernel's table of sockets, and only while some request has been open for a while.
 */
final class Readers implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final String ESTABLISHED = "01";
    /** The table can skip a socket if it changes while it is read. */
    private static final int ABSENCES_OF_PROOF = 2;

    /** The caller of one request. */
    final class Reader implements Link.Presence {
        private final int remotePort;
        private final CompletableFuture<Boolean> left = new CompletableFuture<>();
        private boolean lingering;
        private int absences;

        private Reader(int remotePort) {
            this.remotePort = remotePort;
        }

        @Override
        public CompletableFuture<Boolean> left() {
            return left;
        }

        @Override
        public void close() {
            waiting.remove(this);
        }
    }

    private final Set<Reader> waiting = ConcurrentHashMap.newKeySet();
    private final int port;
    private final Thread thread;

    Readers(int port) {
        this.port = port;
        thread = Threads.start("readers", this::run);
    }

    Reader watch(InetSocketAddress remote) {
        Reader reader = new Reader(remote.getPort());
        waiting.add(reader);
        return reader;
    }

    private void run() {
        while (Threads.pause(INTERVAL)) {
            List<Reader> suspects =
                    waiting.stream().filter(reader -> reader.lingering).toList();
            waiting.forEach(reader -> reader.lingering = true);
            if (!suspects.isEmpty()) {
                connectedPorts().ifPresent(connected -> suspects.forEach(reader -> judge(reader, connected)));
            }
        }
    }

    private static void judge(Reader reader, Set<Integer> connected) {
        reader.absences = connected.contains(reader.remotePort) ? 0 : reader.absences + 1;
        if (reader.absences >= ABSENCES_OF_PROOF) {
            reader.left.complete(true);
        }
    }

    /** Empty if the table does not even show the listening socket, and so proves nothing. */
    private Optional<Set<Integer>> connectedPorts() {
        String ours = ":%04X".formatted(port);
        // A line begins with its number, the local address, the remote address and the state.
        List<String[]> sockets = Stream.of("/proc/net/tcp", "/proc/net/tcp6")
                .flatMap(table -> SystemFiles.read(table).orElse("").lines())
                .filter(line -> line.contains(ours))
                .map(line -> line.strip().split(" +", 5))
                .filter(fields -> fields[1].endsWith(ours))
                .toList();
        return sockets.isEmpty()
                ? Optional.empty()
                : Optional.of(sockets.stream()
                        .filter(fields -> fields[3].equals(ESTABLISHED))
                        .map(fields -> Integer.parseInt(fields[2].substring(fields[2].indexOf(':') + 1), 16))
                        .collect(Collectors.toSet()));
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
