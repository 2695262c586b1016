package muster.client.discovery.check;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import muster.client.discovery.run.Attempt;
import muster.client.discovery.run.HttpCall;
import muster.client.discovery.run.Script;
import muster.client.discovery.run.Tls;
import muster.client.servers.ServerAddress;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** How a check learns its status. */
public sealed interface Probe {
    /** As the API names it. */
    String type();

    /** The service reports by itself, and is critical once it has been silent for this long. */
    @Variant(1)
    record Ttl(Duration ttl) implements Probe {
        @Override
        public String type() {
            return "ttl";
        }
    }

    /** Critical for as long as it exists. */
    @Variant(2)
    record Maintenance() implements Probe {
        @Override
        public String type() {
            return "maintenance";
        }
    }

    @Variant(3)
    record Http(HttpCall call, String body) implements Probe, Test {
        private static final int TOO_MANY_REQUESTS = 429;
        private static final Map<String, String> HEADERS =
                Map.of("User-Agent", "Consul Health Check", "Accept", "text/plain, text/*, */*");

        @Override
        public String type() {
            return "http";
        }

        @Override
        public String subject() {
            return "HTTP " + call.summary();
        }

        @Override
        public Verdict run(Attempt attempt, int outputLimit) throws IOException {
            HttpCall.Response response = call.send(HEADERS, Bytes.utf8(body), attempt, outputLimit);
            CheckStatus failing = response.status() == TOO_MANY_REQUESTS ? CheckStatus.WARNING : CheckStatus.CRITICAL;
            return new Verdict(
                    response.succeeded() ? CheckStatus.PASSING : failing,
                    "%s: %s Output: %s".formatted(subject(), response.statusLine(), response.text()));
        }
    }

    @Variant(4)
    record Tcp(String host, int port, @Nullable Tls tls) implements Probe, Test {
        @Override
        public String type() {
            return "tcp";
        }

        @Override
        public String subject() {
            return "TCP connect " + new ServerAddress(host, port);
        }

        @Override
        public Verdict run(Attempt attempt, int outputLimit) throws IOException {
            try (Socket socket = attempt.holding(new Socket(Proxy.NO_PROXY))) {
                socket.connect(new InetSocketAddress(host, port));
                if (tls != null) {
                    tls.over(socket, host).close();
                }
            }
            return new Verdict(CheckStatus.PASSING, subject() + ": Success");
        }
    }

    /** Runs in the agent's own environment. */
    @Variant(5)
    record Program(List<String> argv) implements Probe, Test {
        @Override
        public String type() {
            return "script";
        }

        @Override
        public String subject() {
            return "Script";
        }

        @Override
        public Verdict run(Attempt attempt, int outputLimit) throws IOException {
            Script.Exit exit = Script.await(Script.of(argv).start(), attempt, outputLimit);
            return verdict(exit.code(), exit.output());
        }

        public static Verdict verdict(int exitCode, String output) {
            CheckStatus failing = exitCode == 1 ? CheckStatus.WARNING : CheckStatus.CRITICAL;
            return new Verdict(exitCode == 0 ? CheckStatus.PASSING : failing, output);
        }
    }

    /** Silence passes, since a datagram needs no answer. Word that nobody listens does not. */
    @Variant(10)
    record Udp(String host, int port, Duration patience) implements Probe, Test {
        @Override
        public String type() {
            return "udp";
        }

        @Override
        public String subject() {
            return "UDP connect " + new ServerAddress(host, port);
        }

        @Override
        public Verdict run(Attempt attempt, int outputLimit) throws IOException {
            try (DatagramSocket socket = attempt.holding(new DatagramSocket())) {
                socket.connect(new InetSocketAddress(host, port));
                socket.setSoTimeout((int) Math.max(1, patience.toMillis()));
                socket.send(new DatagramPacket(new byte[1], 1));
                socket.receive(new DatagramPacket(new byte[1], 1));
                return new Verdict(CheckStatus.PASSING, subject() + ": Success");
            } catch (SocketTimeoutException silence) {
                return new Verdict(CheckStatus.PASSING, subject() + ": Success, with no answer");
            }
        }
    }

    /** Stands as another service of the same agent does. */
    @Variant(11)
    record Alias(String serviceId) implements Probe {
        @Override
        public String type() {
            return "alias";
        }

        /** The worst of that service's checks and of the node's, given all of the agent's but this one. */
        public Verdict judge(boolean serviceExists, List<LocalCheck> others) {
            if (!serviceExists) {
                return new Verdict(
                        CheckStatus.CRITICAL, "Service \"%s\" is not registered with this agent".formatted(serviceId));
            }
            return others.stream()
                    .filter(check ->
                            check.serviceId().isEmpty() || check.serviceId().equals(serviceId))
                    .filter(check -> check.status() != CheckStatus.PASSING)
                    .max(Comparator.comparing(LocalCheck::status))
                    .map(worst -> new Verdict(
                            worst.status(),
                            "Check \"%s\" is %s"
                                    .formatted(worst.id(), worst.status().label())))
                    .orElse(new Verdict(CheckStatus.PASSING, "All checks of \"%s\" pass".formatted(serviceId)));
        }
    }
}
