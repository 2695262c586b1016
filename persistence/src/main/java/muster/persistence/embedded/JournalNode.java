package muster.persistence.embedded;

import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where one Cassandra node keeps its data and listens.
 *
 * @param port serves CQL
 * @param storagePort serves the other nodes of the ring, which all use the same number
 * @param ring every node's address, this one's included, in any order
 */
public record JournalNode(Path dataDir, InetAddress address, int port, int storagePort, List<InetAddress> ring) {
    private static final int HIGHEST_PORT = 65_535;

    public JournalNode {
        dataDir = dataDir.toAbsolutePath().normalize();
        ring = Stream.concat(Stream.of(address), ring.stream())
                .distinct()
                .sorted(Comparator.comparing(InetAddress::getAddress, Arrays::compareUnsigned))
                .toList();
        if (Math.min(port, storagePort) < 1 || Math.max(port, storagePort) > HIGHEST_PORT || port == storagePort) {
            throw new JournalStartException("the journal needs two different ports from 1 to %d, not %d and %d"
                    .formatted(HIGHEST_PORT, port, storagePort));
        }
        if (ring.stream().anyMatch(InetAddress::isAnyLocalAddress)) {
            throw new JournalStartException("a journal node needs one address of its machine, not a wildcard");
        }
        if (ring.stream().map(InetAddress::isLoopbackAddress).distinct().count() > 1) {
            throw new JournalStartException("a journal ring cannot mix loopback addresses with others");
        }
    }

    /** A lone node on loopback, which takes {@code port} and the one after it. */
    public static JournalNode alone(Path dataDir, int port) {
        return new JournalNode(dataDir, InetAddress.getLoopbackAddress(), port, port + 1, List.of());
    }

    /** A lone node on two loopback ports that are free now. */
    public static JournalNode onFreePorts(Path dataDir) {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket first = new ServerSocket(0, 1, loopback);
                ServerSocket second = new ServerSocket(0, 1, loopback)) {
            return new JournalNode(dataDir, loopback, first.getLocalPort(), second.getLocalPort(), List.of());
        } catch (IOException e) {
            throw new JournalStartException("no free port for the journal: " + e.getMessage(), e);
        }
    }

    public InetSocketAddress contactPoint() {
        return new InetSocketAddress(address, port);
    }

    /** The CQL address as {@code host:port}. */
    public String hostAndPort() {
        return hostAndPort(address, port);
    }

    public Path logFile() {
        return dataDir.resolve("cassandra.log");
    }

    /** Where the ring's other nodes dial. With none, only this machine can. */
    InetAddress storageAddress() {
        return ring.size() > 1 || address.isLoopbackAddress() ? address : InetAddress.getLoopbackAddress();
    }

    /** Spaces the ring's nodes evenly, so that none needs the slow bootstrap to find its place. */
    long token() {
        BigInteger offset = BigInteger.ONE
                .shiftLeft(Long.SIZE)
                .multiply(BigInteger.valueOf(ring.indexOf(address)))
                .divide(BigInteger.valueOf(ring.size()));
        // The lowest long is reserved by the partitioner.
        return Long.MIN_VALUE + 1 + offset.longValue();
    }

    Path lockFile() {
        return dataDir.resolve("journal.lock");
    }

    static String hostAndPort(InetAddress address, int port) {
        String host = address.getHostAddress();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
