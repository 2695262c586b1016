package muster.it.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Hands out free ports from below the range of outgoing connections, so that a restart finds its port still free. */
public final class Ports {
    private static final AtomicInteger NEXT = new AtomicInteger(10_000 + new Random().nextInt(8000));

    private Ports() {}

    public static int free() {
        return free(1);
    }

    /** The first of some consecutive ports. */
    public static int free(int count) {
        while (true) {
            int first = NEXT.getAndAdd(count);
            if (IntStream.range(first, first + count).allMatch(Ports::isFree)) {
                return first;
            }
        }
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
