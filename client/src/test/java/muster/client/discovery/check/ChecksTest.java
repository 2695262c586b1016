package muster.client.discovery.check;

import static muster.client.Eventually.eventually;
import static muster.protocol.agent.CheckStatus.CRITICAL;
import static muster.protocol.agent.CheckStatus.PASSING;
import static muster.protocol.agent.CheckStatus.WARNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import muster.client.discovery.ManualAgenda;
import muster.client.discovery.Site;
import muster.client.discovery.Written;
import muster.client.discovery.run.Attempt;
import muster.client.discovery.run.HttpSyntax;
import muster.client.discovery.run.ThreadedAgenda;
import muster.protocol.agent.CheckStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChecksTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private static Probe.Http http(String url, String more) {
        return (Probe.Http) Written.check("{'name':'a','interval':'1s','http':'" + url + "'" + more + "}")
                .probe();
    }

    private static Verdict script(String text) throws IOException {
        return new Probe.Program(List.of("/bin/sh", "-c", text)).run(new Attempt(), 8);
    }

    /** The first verdict of a real monitor that waits 200 ms at most. */
    private static Verdict impatiently(muster.client.discovery.check.Test test) {
        CompletableFuture<Verdict> first = new CompletableFuture<>();
        try (ThreadedAgenda agenda = new ThreadedAgenda()) {
            new Monitor(
                            agenda,
                            test,
                            new Cadence(Duration.ofHours(1), Duration.ofMillis(200), 0, 0, 0, 100),
                            first::complete)
                    .start();
            return first.orTimeout(30, TimeUnit.SECONDS).join();
        }
    }

    @Test
    void anHttpCheckMapsStatusCodes() throws IOException {
        try (Site site = new Site()) {
            for (var expected : Map.of(202, PASSING, 429, WARNING, 404, CRITICAL, 500, CRITICAL)
                    .entrySet()) {
                site.status = expected.getKey();
                Verdict verdict = http(site.url("/health?key=secret"), "").run(new Attempt(), 100);
                assertThat(verdict.status()).isEqualTo(expected.getValue());
                assertThat(verdict.output())
                        .contains("/health: " + site.status, "hello")
                        .doesNotContain("secret");
            }
        }
    }

    @Test
    void anHttpCheckSendsItsMethodHeadersAndBody() throws IOException {
        try (Site site = new Site()) {
            http(
                            site.url("/a?b=c"),
                            ",'method':'POST','body':'ping','header':{'host':['shop.test'],'x-probe':['1','2']}")
                    .run(new Attempt(), 100);

            Site.Seen seen = site.requests.get(0);
            assertThat(List.of(seen.method(), seen.target(), seen.body())).containsExactly("POST", "/a?b=c", "ping");
            assertThat(seen.headers().get("Host")).containsExactly("shop.test");
            assertThat(seen.headers().get("X-Probe")).containsExactly("1", "2");
        }
    }

    @Test
    void redirectsAreFollowedUnlessDisabled() throws IOException {
        try (Site site = new Site()) {
            assertThat(http(site.url("/moved"), "").run(new Attempt(), 100).status())
                    .isEqualTo(PASSING);
            assertThat(http(site.url("/moved"), ",'disable_redirects':true")
                            .run(new Attempt(), 100)
                            .status())
                    .isEqualTo(CRITICAL);
        }
    }

    @Test
    void anUnknownCertificateFailsACheckUnlessVerificationIsSkipped(@TempDir Path home) throws Exception {
        Path store = home.resolve("site.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=site.test",
                        "-storepass",
                        "secret",
                        "-keystore",
                        store.toString())
                .start()
                .waitFor();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(store.toFile(), "secret".toCharArray()), "secret".toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        HttpsServer site = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        site.setHttpsConfigurator(new HttpsConfigurator(context));
        site.createContext("/", http -> http.sendResponseHeaders(204, -1));
        site.start();
        try {
            String url = "https://127.0.0.1:" + site.getAddress().getPort();
            assertThatThrownBy(() -> http(url, "").run(new Attempt(), 100)).isInstanceOf(SSLException.class);
            assertThat(http(url, ",'tls_skip_verify':true")
                            .run(new Attempt(), 100)
                            .status())
                    .isEqualTo(PASSING);
        } finally {
            site.stop(0);
        }
    }

    @Test
    void aTcpCheckFollowsItsListener() throws IOException {
        Probe.Tcp probe;
        try (Site site = new Site()) {
            probe = new Probe.Tcp("127.0.0.1", site.port(), null);
            assertThat(probe.run(new Attempt(), 100).status()).isEqualTo(PASSING);
        }
        assertThat(impatiently(probe).status()).isEqualTo(CRITICAL);
    }

    @Test
    void aScriptMapsExitCodesAndKeepsTheEndOfItsOutput() throws IOException {
        assertThat(script("seq 100000; printf end >&2")).isEqualTo(new Verdict(PASSING, "0000\nend"));
        assertThat(script("exit 1").status()).isEqualTo(WARNING);
        assertThat(script("exit 2").status()).isEqualTo(CRITICAL);
    }

    @Test
    void aCheckThatHangsIsCriticalAndItsProcessesEnd() throws IOException {
        try (Site site = new Site()) {
            assertThat(impatiently(http(site.url("/stuck"), "")).output()).endsWith("timed out after 200ms");
        }
        assertThat(impatiently(new Probe.Program(List.of("/bin/sh", "-c", "sleep 31.25; true"))))
                .isEqualTo(new Verdict(CRITICAL, "Script: timed out after 200ms"));
        eventually(
                () -> assertThat(ProcessHandle.allProcesses().flatMap(process -> process.info().commandLine().stream()))
                        .noneMatch(line -> line.endsWith("sleep 31.25")));
    }

    @Test
    void thresholdsHoldAStatusBackAndAStoppedMonitorLeavesNothing() {
        Deque<CheckStatus> results =
                new ArrayDeque<>(List.of(PASSING, PASSING, CRITICAL, PASSING, CRITICAL, CRITICAL, CRITICAL));
        List<String> heard = new ArrayList<>();
        ManualAgenda agenda = new ManualAgenda();
        var scripted = new muster.client.discovery.check.Test() {
            @Override
            public String subject() {
                return "scripted";
            }

            @Override
            public Verdict run(Attempt attempt, int outputLimit) {
                return new Verdict(results.remove(), "run " + (7 - results.size()));
            }
        };
        Monitor monitor = new Monitor(
                agenda,
                scripted,
                new Cadence(SECOND, SECOND, 2, 2, 3, 100),
                verdict -> heard.add(verdict.output() + " " + verdict.status()));
        monitor.start();
        while (!results.isEmpty()) {
            agenda.advance(SECOND);
            agenda.work();
        }
        monitor.stop();

        assertThat(heard).containsExactly("run 2 PASSING", "run 6 WARNING", "run 7 CRITICAL");
        assertThat(agenda.timers()).isZero();
    }

    @Test
    void stuckWorkDoesNotHoldBackOtherWork() {
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        try (ThreadedAgenda agenda = new ThreadedAgenda()) {
            for (int i = 0; i < 20; i++) {
                agenda.offload(release::join);
            }
            agenda.offload(() -> release.complete(true));

            assertThat(release.completeOnTimeout(false, 30, TimeUnit.SECONDS).join())
                    .isTrue();
        }
    }

    @Test
    void aUdpCheckPassesUntilNobodyListens() throws IOException {
        Probe.Udp probe;
        try (DatagramSocket silent = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            probe = (Probe.Udp)
                    Written.check("{'name':'a','interval':'1s','udp':'127.0.0.1:" + silent.getLocalPort() + "'}")
                            .probe();
            assertThat(probe.run(new Attempt(), 100).status()).isEqualTo(PASSING);
        }
        assertThat(impatiently(probe).status()).isEqualTo(CRITICAL);
    }

    @Test
    void aUrlMayHaveAnUnderscoreInItsHost() throws IOException {
        assertThat(HttpSyntax.url("http://shop_web_1:8080/a b").getHost()).isEqualTo("shop_web_1");
    }
}
