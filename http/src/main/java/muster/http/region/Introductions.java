package muster.http.region;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.http.edge.WorkPool;
import muster.http.port.BindFailure;
import muster.protocol.rpc.WireJson;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells whoever asks at the serf port, over UDP, this server's region and rpc address. The TCP side of that port is the
 * region's own cluster, which admits no other region. An answer is only a hint: the asker then dials the rpc port, where
 * both show their certificates.
 */
final class Introductions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Introductions.class);
    private static final int USUAL_PORT = 4648;
    private static final Pattern ADDRESS = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[\\w.-]+)(?::(\\d{1,5}))?");
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final int TRIES = 3;

    /** Padded to be longer than any answer, so that a forged sender gains no amplification. */
    private static final byte[] QUESTION =
            Arrays.copyOf("muster/introduce/1".getBytes(StandardCharsets.US_ASCII), 1024);

    private final DatagramSocket socket;

    Introductions(InetSocketAddress address, Dialler.Target self) {
        try {
            socket = new DatagramSocket(address);
        } catch (SocketException e) {
            throw new BindFailure(
                    "serf",
                    address,
                    "over UDP, " + String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT));
        }
        byte[] answer = WireJson.PLAIN.write(self);
        WorkPool.daemons("introductions").newThread(() -> serve(answer)).start();
    }

    private void serve(byte[] answer) {
        byte[] buffer = new byte[QUESTION.length];
        while (!socket.isClosed()) {
            DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
            try {
                socket.receive(packet);
                if (packet.getLength() == buffer.length && Arrays.equals(buffer, QUESTION)) {
                    socket.send(new DatagramPacket(answer, answer.length, packet.getSocketAddress()));
                }
            } catch (IOException e) {
                LOG.trace("no introduction: {}", e.toString());
            }
        }
    }

    /** Asks at {@code host} or {@code host:port}. Blocks for up to three seconds. */
    static Dialler.Target ask(String address) throws IOException {
        Matcher parts = ADDRESS.matcher(address);
        int port = !parts.matches() ? 0 : parts.group(2) == null ? USUAL_PORT : Integer.parseInt(parts.group(2));
        if (port < 1 || port > 65_535) {
            throw new IOException("it is not of the form host or host:port");
        }
        InetSocketAddress resolved = new InetSocketAddress(parts.group(1), port);
        if (resolved.isUnresolved()) {
            throw new IOException("unknown host");
        }
        // Not connected, since a machine with several addresses may answer from another.
        try (DatagramSocket asking = new DatagramSocket()) {
            asking.setSoTimeout((int) PATIENCE.toMillis());
            for (int tries = 0; tries < TRIES; tries++) {
                asking.send(new DatagramPacket(QUESTION, QUESTION.length, resolved));
                Optional<Dialler.Target> answer = answerAt(asking);
                if (answer.isPresent()) {
                    return answer.get();
                }
            }
        }
        throw new IOException("no Muster server answers there over UDP; is it a serf port?");
    }

    private static Optional<Dialler.Target> answerAt(DatagramSocket asking) throws IOException {
        DatagramPacket packet = new DatagramPacket(new byte[QUESTION.length], QUESTION.length);
        try {
            asking.receive(packet);
            return Optional.of(WireJson.PLAIN.read(
                            Arrays.copyOf(packet.getData(), packet.getLength()), Dialler.Target.class))
                    .filter(target -> target.address().matches(".+:\\d{1,5}"));
        } catch (SocketTimeoutException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        socket.close();
    }
}
