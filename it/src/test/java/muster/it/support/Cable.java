package muster.it.support;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Carries TCP from one loopback address to another. While it is cut, nothing passes and nothing is refused. */
public final class Cable implements AutoCloseable {
    private final ServerSocket listener;
    private final InetSocketAddress target;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile boolean cut;

    public Cable(InetSocketAddress from, InetSocketAddress to) {
        target = to;
        try {
            listener = new ServerSocket(from.getPort(), 50, from.getAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(listener, () -> {
            while (true) {
                connect(listener.accept());
            }
        });
    }

    public void cut() {
        cut = true;
    }

    public void mend() {
        cut = false;
    }

    private void connect(Socket near) {
        Socket far = new Socket();
        sockets.addAll(List.of(near, far));
        Closeable both = () -> {
            sockets.removeAll(List.of(near, far));
            near.close();
            far.close();
        };
        inBackground(both, () -> {
            far.connect(target);
            inBackground(both, () -> carry(far, near));
            carry(near, far);
        });
    }

    private void carry(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        byte[] buffer = new byte[16 * 1024];
        for (int count = from.getInputStream().read(buffer);
                count >= 0;
                count = from.getInputStream().read(buffer)) {
            while (cut && !listener.isClosed()) {
                Patiently.sleep(Duration.ofMillis(20));
            }
            to.getOutputStream().write(buffer, 0, count);
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void inBackground(Closeable resource, Work work) {
        Thread thread = new Thread(() -> {
            try (resource) {
                work.run();
            } catch (IOException ignored) {
                // One end has closed, and so has the other now.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        try {
            listener.close();
            for (Socket socket : sockets) {
                socket.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
