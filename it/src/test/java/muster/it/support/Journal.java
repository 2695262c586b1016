package muster.it.support;

import java.net.Socket;
import java.nio.file.Path;
import java.util.List;

/** One {@code muster journal} process. */
public record Journal(String host, int port, Program program) implements AutoCloseable {

    public static Journal alone(Path root) {
        return node(root, "127.0.0.1", Ports.free(2), List.of("127.0.0.1"));
    }

    public static Journal node(Path root, String host, int port, List<String> ring) {
        Program program = new Program(
                root.resolve("journal-" + host + ".log"),
                "journal",
                "-data-dir=" + root.resolve("journal-" + host),
                "-port=" + port,
                "-bind=" + host,
                "-peers=" + String.join(",", ring));
        return new Journal(host, port, program);
    }

    public Journal start() {
        program.start();
        return this;
    }

    public String address() {
        return host + ":" + port;
    }

    public void awaitOpen() {
        Patiently.until("the journal at " + address(), () -> {
            try (Socket socket = new Socket(host, port)) {
                return socket.isConnected();
            }
        });
    }

    /** Checks the whole journal with no server's help. */
    public void verify() {
        Program.run(0, "audit", "verify", "-journal=" + address());
    }

    @Override
    public void close() {
        program.close();
    }
}
