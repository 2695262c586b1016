package muster.cli.tls;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.SSLSocket;
import muster.cli.FakeAgent;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.persistence.cassandra.PemFiles;
import muster.protocol.control.MemoryCluster;
import muster.protocol.spec.SampleJobs;
import muster.protocol.tls.Credentials;
import muster.protocol.tls.PeerName;
import muster.protocol.tls.Pem;
import muster.protocol.tls.Tls;
import muster.protocol.tls.TlsPolicy;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Certificates from {@code muster tls}, an agent's {@code tls} block, a server's ports and the command line, together. */
class MutualTlsTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    @TempDir
    static Path ours;

    @TempDir
    static Path theirs;

    @RegisterExtension
    final FakeAgent shell = new FakeAgent();

    private final MemoryCluster cluster = new MemoryCluster();
    private Tls tls;
    private HttpServer server;

    @BeforeEach
    void start() {
        if (!Files.exists(ours.resolve("nomad-agent-ca.pem"))) {
            for (Path folder : List.of(ours, theirs)) {
                for (String words : List.of(
                        "ca create",
                        "cert create -server",
                        "cert create -client",
                        "cert create -cli",
                        "cert create -server -region=east",
                        "cert create -client -region=east")) {
                    assertThat(shell.run(("tls " + words + " -dir=" + folder).split(" ", -1))
                                    .err())
                            .isEmpty();
                }
            }
        }
        tls = new Tls(TlsPolicy.strict("global"), credentials(ours, "global-server"));
        server = HttpServer.start(HttpSettings.at(ANY_PORT, ANY_PORT).withTls(tls), cluster);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private static Credentials credentials(Path folder, String who) {
        return PemFiles.credentials(
                ours.resolve("nomad-agent-ca.pem"),
                folder.resolve(who + "-nomad.pem"),
                folder.resolve(who + "-nomad-key.pem"));
    }

    private static SSLSocket dial(InetSocketAddress port, Credentials shown, PeerName expected) throws IOException {
        SSLSocket socket =
                (SSLSocket) shown.context(expected).getSocketFactory().createSocket(port.getAddress(), port.getPort());
        socket.setSoTimeout(60_000);
        return socket;
    }

    private static void ask(Socket socket, String path) throws IOException {
        socket.getOutputStream()
                .write(("GET " + path + " HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n")
                        .getBytes(StandardCharsets.UTF_8));
    }

    private static boolean isAnswered(InetSocketAddress port, Credentials shown, PeerName expected) {
        try (SSLSocket socket = dial(port, shown, expected)) {
            ask(socket, "/v1/regions");
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8).contains("global");
        } catch (IOException refused) {
            return false;
        }
    }

    @ParameterizedTest
    @CsvSource({"global-server,true", "global-client,true", "east-server,true", "east-client,false", "global-cli,false"
    })
    void theRpcPortAdmitsItsOwnClientsAndAnyServerWhileTheApiAdmitsAll(String who, boolean admitted) {
        assertThat(isAnswered(server.rpcAddress(), credentials(ours, who), PeerName.ANY))
                .isEqualTo(admitted);
        assertThat(isAnswered(server.httpAddress(), credentials(ours, who), PeerName.ANY))
                .isTrue();
        assertThat(isAnswered(server.httpAddress(), credentials(theirs, who), PeerName.ANY))
                .isFalse();
    }

    @Test
    void neitherAClientNorAnotherRegionPassesForOneOfOurServers() throws IOException {
        Credentials client = credentials(ours, "global-client");
        assertThat(isAnswered(server.rpcAddress(), client, PeerName.server("global")))
                .isTrue();

        for (String impostor : List.of("global-client", "east-server")) {
            tls.renew(credentials(ours, impostor));
            assertThat(isAnswered(server.rpcAddress(), client, PeerName.server("global")))
                    .isFalse();
            assertThat(tls.defect(true, Instant.now()).orElseThrow()).contains("not for server.global.nomad");
            assertThat(tls.defect(true, Instant.EPOCH).orElseThrow()).contains("is valid only from");
            assertThat(tls.isServerOf("global", tls.credentials().chain().get(0)))
                    .isFalse();
        }
    }

    @Test
    void aRenewalServesNewConnectionsAndLeavesAParkedQueryAlone() throws IOException {
        Credentials caller = credentials(ours, "global-cli");
        cluster.register(SampleJobs.service("first", 1));
        try (SSLSocket parked = dial(server.httpAddress(), caller, PeerName.server("global"))) {
            ask(parked, "/v1/jobs?index=" + cluster.view().index());

            tls.renew(credentials(ours, "east-server"));
            assertThat(isAnswered(server.httpAddress(), caller, PeerName.server("east")))
                    .isTrue();
            cluster.register(SampleJobs.service("second", 1));

            assertThat(new String(parked.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .contains("200 OK", "second");
        }
    }

    @Test
    void theCommandLineShowsItsCertificateAndChecksTheAgents() {
        shell.withVariable("NOMAD_ADDR", "127.0.0.1:" + server.httpAddress().getPort())
                .withVariable("NOMAD_CACERT", ours + "/nomad-agent-ca.pem");
        assertThat(shell.run("server", "members").code()).isOne();

        shell.withVariable("NOMAD_CLIENT_CERT", ours + "/global-cli-nomad.pem")
                .withVariable("NOMAD_CLIENT_KEY", ours + "/global-cli-nomad-key.pem");
        assertThat(shell.run("server", "members").out()).contains("server-1.global");
        assertThat(shell.run("server", "members", "-tls-server-name=server.global.nomad")
                        .code())
                .isZero();
        assertThat(shell.run("server", "members", "-tls-server-name=server.east.nomad")
                        .err())
                .contains("not for server.east.nomad");
        assertThat(shell.run("server", "members", "-ca-cert=" + theirs + "/nomad-agent-ca.pem")
                        .err())
                .contains("TLS with the agent");
        assertThat(shell.run("server", "members", "-ca-cert=" + theirs + "/nomad-agent-ca.pem", "-tls-skip-verify")
                        .code())
                .isZero();
    }

    private FakeAgent.Ran validate(Path folder, String certificate, String key) throws IOException {
        Path file = Files.writeString(folder.resolve("agent.hcl"), """
                bind_addr = "192.0.2.1"
                tls {
                  http = true
                  rpc = true
                  verify_server_hostname = true
                  verify_https_client = true
                  ca_file = "%s/nomad-agent-ca.pem"
                  cert_file = "%s"
                  key_file = "%s"
                }
                """.formatted(
                        ours,
                        Files.writeString(folder.resolve("own.pem"), certificate),
                        Files.writeString(folder.resolve("own.key"), key)));
        return shell.run("agent", "-validate", "-server", "-data-dir=" + folder, "-config=" + file);
    }

    @Test
    void badFilesAreRefusedWithLineAndCauseAndUntidyOnesAreRead(@TempDir Path folder) throws IOException {
        String certificate = Files.readString(ours.resolve("global-server-nomad.pem"));
        String key = Files.readString(ours.resolve("global-server-nomad-key.pem"));

        assertThat(validate(folder, "\uFEFF" + certificate.replace("\n", "\r\n"), "notes\n" + key)
                        .err())
                .isEmpty();
        assertThat(validate(folder, certificate, Files.readString(ours.resolve("global-cli-nomad-key.pem")))
                        .err())
                .contains("own.key, line 1: the key does not match the certificate");
        assertThat(validate(folder, "\n\n" + certificate.substring(0, 200), key).err())
                .contains("own.pem, line 3: the block has no END line");
        assertThat(validate(folder, certificate.replaceFirst("\nM", "\n?"), key).err())
                .contains("not valid base64");
        assertThat(validate(folder, key, key).err()).contains("own.pem holds no PEM certificate");
        assertThat(validate(folder, certificate, key.replace("PRIVATE", "ENCRYPTED PRIVATE"))
                        .err())
                .contains("passphrase");
    }

    @Test
    void aKeyInItsOlderFormIsTheSameKey() throws IOException {
        Credentials modern = credentials(ours, "global-server");
        byte[] sec1 = PrivateKeyInfo.getInstance(modern.key().getEncoded())
                .getPrivateKey()
                .getOctets();

        assertThat(new Pem("old.key", Pem.write("EC PRIVATE KEY", sec1))
                        .keyOf(modern.chain().get(0), "own.pem"))
                .isEqualTo(modern.key());
    }

    @Test
    void noFileIsReplacedAndKeysArePrivate() throws IOException {
        assertThat(shell.run("tls", "ca", "create", "-dir=" + ours).err()).contains("exists already");
        assertThat(shell.run("tls", "cert", "create", "-dir=" + ours).err()).contains("exactly one");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(ours.resolve("nomad-agent-ca-key.pem"))))
                .isEqualTo("rw-------");
    }
}
