package muster.cli.acl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigInteger;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.RSAPublicKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import muster.cli.api.Json;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import org.junit.jupiter.api.Test;

/** What a task's own identities open. */
class TaskIdentityTest extends GuardedNode {
    @Test
    void aTaskReadsWhatIsItsOwnForAsLongAsItRuns() throws Exception {
        muster("", "var put nomad/jobs/web password=ours");
        muster("", "var put nomad/jobs/other password=theirs");
        String id = run("echo $NOMAD_TOKEN $NOMAD_UNIX_ADDR; cat local/password", """
                identity {
                  env = true
                  file = true
                }
                template {
                  data = "{{ with nomadVar \\"nomad/jobs/web\\" }}{{ .password }}{{ end }}"
                  destination = "local/password"
                }""");
        String identity = Files.readString(file(id, "main/secrets/nomad_token"));

        assertThat(output(id))
                .contains(
                        identity, "unix://" + file(id, "main/secrets/api.sock").toRealPath(), "ours");
        assertThat(isSignedByAPublishedKey(identity)).isTrue();
        assertThat(claims(identity).get("sub").asText()).isEqualTo("global:default:web:app:main:default");
        assertThat(claims(identity).get("nomad_allocation_id").asText()).isEqualTo(id);
        assertThat(askSocket(id, identity, "/v1/var/nomad/jobs/web")).contains(" 200 ", "ours");
        assertThat(askSocket(id, identity, "/v1/var/nomad/jobs/other")).contains(" 403 ");
        assertThat(askSocket(id, "", "/v1/agent/health")).contains(" 401 ");
        assertThat(askSocket(id, identity + "x", "/v1/agent/health")).contains(" 403 ");

        assertThat(askSocket(id, identity, "/v1/nodes")).contains(" 403 ");
        muster("node { policy = \"read\" }", "acl policy apply -job=web nodes -");
        client.close();
        startClient();
        eventually(() -> answers(id, identity));
        assertThat(file(id, "main/secrets/nomad_token")).hasContent(identity);

        SocketChannel abandoned = dialSocket(id, identity, "/v1/var/nomad/jobs/web?index=9999");
        try (abandoned) {
            eventually(() -> parked() == 1);
        }
        eventually(() -> parked() == 0);

        cluster.must(new AllocationCommand.ApplyPlan(
                client.nodeId(), List.of(new AllocationEvent.AllocationStopped(id, "done", null))));
        eventually(() ->
                get(server.httpAddress(), identity, "/v1/var/nomad/jobs/web").statusCode() == 403);
    }

    @Test
    void anIdentityForOthersIsRenewedAndOpensNothingHere() throws Exception {
        String id = run("trap 'echo renewed' WINCH", """
                identity {
                  name = "store"
                  aud = ["store.example"]
                  ttl = "4s"
                  file = true
                  change_mode = "signal"
                  change_signal = "SIGWINCH"
                }""");
        Path file = file(id, "main/secrets/nomad_store.jwt");
        String first = Files.readString(file);

        assertThat(claims(first).get("aud").asText()).isEqualTo("store.example");
        assertThat(get(server.httpAddress(), first, "/v1/services").statusCode())
                .isEqualTo(403);
        eventually(
                () -> output(id).contains("renewed") && !Files.readString(file).equals(first));
        assertThat(claims(Files.readString(file)).get("exp").asLong())
                .isGreaterThan(claims(first).get("exp").asLong());
    }

    private boolean answers(String id, String identity) {
        try {
            return askSocket(id, identity, "/v1/nodes").contains(" 200 ");
        } catch (IOException notListeningYet) {
            return false;
        }
    }

    private int parked() {
        return Json.parse(get(server.httpAddress(), "", "/v1/metrics").body(), "metrics")
                .get("Gauges")
                .valueStream()
                .filter(gauge -> gauge.get("Name").asText().equals("nomad.http.parked"))
                .mapToInt(gauge -> gauge.get("Value").asInt())
                .sum();
    }

    private SocketChannel dialSocket(String id, String secret, String path) throws IOException {
        // The socket's own path may be too long to dial.
        Path link = home.resolve("s");
        Files.deleteIfExists(link);
        Files.createSymbolicLink(link, file(id, "main/secrets/api.sock"));
        SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(link));
        socket.write(StandardCharsets.UTF_8.encode(
                "GET %s HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n".formatted(path, secret)));
        return socket;
    }

    private String askSocket(String id, String secret, String path) throws IOException {
        try (SocketChannel socket = dialSocket(id, secret, path)) {
            return new String(Channels.newInputStream(socket).readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static JsonNode claims(String token) {
        return Json.parse(
                new String(Base64.getUrlDecoder().decode(token.split("\\.", -1)[1]), StandardCharsets.UTF_8), "claims");
    }

    private boolean isSignedByAPublishedKey(String token) throws Exception {
        JsonNode key = Json.parse(
                        get(server.httpAddress(), "", "/.well-known/jwks.json").body(), "keys")
                .get("keys")
                .get(0);
        Function<String, BigInteger> number = name ->
                new BigInteger(1, Base64.getUrlDecoder().decode(key.get(name).asText()));
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initVerify(KeyFactory.getInstance("RSA")
                .generatePublic(new RSAPublicKeySpec(number.apply("n"), number.apply("e"))));
        signature.update(token.substring(0, token.lastIndexOf('.')).getBytes(StandardCharsets.US_ASCII));
        return signature.verify(Base64.getUrlDecoder().decode(token.substring(token.lastIndexOf('.') + 1)));
    }
}
