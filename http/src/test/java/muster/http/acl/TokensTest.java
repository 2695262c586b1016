package muster.http.acl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import muster.http.RunningApi;
import muster.http.Wire;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokensTest extends GuardedApi {
    private static final String READER = "namespace 'default' { policy = 'read' }";

    @Test
    void bootstrapWorksOnceAndATokenIsTakenInEachOfItsPlaces() {
        put("", "/v1/acl/bootstrap", "").isRefused(400, "already done", "reset index");

        assertThat(api.get("/v1/jobs").status()).isEqualTo(403);
        assertThat(api.open("/v1/jobs", "Authorization: bearer " + ROOT).head()).contains(" 200 ");
        assertThat(consul("", "GET", "/v1/kv/a?token=" + ROOT, "").status()).isEqualTo(404);
    }

    @Test
    void theAnonymousPolicyServesThoseWithoutATokenAndNotThoseWithAWrongOne() {
        policy("anonymous", READER);

        assertThat(get("", "/v1/jobs").status()).isEqualTo(200);
        assertThat(get("wrong", "/v1/jobs").status()).isEqualTo(403);
    }

    @Test
    void aRolePassesOnThePoliciesThatItHasNow() {
        policy("jobs", READER);
        policy("nodes", "node { policy = 'read' }");
        String role = put(ROOT, "/v1/acl/role", "{'Name': 'staff', 'Policies': [{'Name': 'jobs'}]}")
                .json()
                .get("ID")
                .asText();
        String secret = tokenWith("'Roles': [{'Name': 'staff'}]");
        assertThat(List.of(
                        get(secret, "/v1/jobs").status(),
                        get(secret, "/v1/nodes").status()))
                .containsExactly(200, 403);

        put(ROOT, "/v1/acl/role/" + role, "{'Name': 'staff', 'Policies': [{'Name': 'nodes'}]}");
        assertThat(List.of(
                        get(secret, "/v1/jobs").status(),
                        get(secret, "/v1/nodes").status()))
                .containsExactly(403, 200);
    }

    @Test
    void aDeletedTokenLosesItsStreamsAndItsParkedQueries() {
        String secret = token(READER + "\nkey_prefix '' { policy = 'read' }");
        put(ROOT, "/v1/watch/all", "{'Type': 'jobs'}").json();
        Wire results = stream(secret, "/v1/jobs");
        Wire watch = stream(secret, "/v1/watch/all/stream");
        Wire events = api.open("/v1/event/stream?topic=Job", "X-Nomad-Token: " + secret);
        assertThat(events.head()).contains(" 200 ");
        Wire parked =
                api.connect(api.server().consulAddress()).ask("GET /v1/kv/a?index=999", "X-Consul-Token: " + secret);
        api.awaitParked(4);

        revoke(secret);
        jobIn("default", "afterwards");

        assertThat(results.frame()).isNull();
        assertThat(watch.frame()).isNull();
        for (String line = events.line(); line != null; line = events.line()) {
            assertThat(line).doesNotContain("afterwards");
        }
        assertThat(parked.head()).contains(" 403 ");
        api.awaitParked(0);
    }

    @Test
    void aStreamEndsWhenItsTokenExpiresOrLosesTheRightButNotWhenOthersChange() {
        String lasting = token(READER);
        Wire kept = stream(lasting, "/v1/jobs");
        String brief = tokenWith("'Policies': ['p1'], 'ExpirationTTL': '1s'");
        Wire expiring = api.open("/v1/jobs", "X-Nomad-Token: " + brief, "Accept: text/event-stream");
        if (expiring.head().contains(" 200 ")) {
            assertThat(Stream.generate(expiring::frame)
                            .takeWhile(Objects::nonNull)
                            .count())
                    .isLessThan(2);
        }
        assertThat(get(brief, "/v1/jobs").status()).isEqualTo(403);

        jobIn("default", "web");
        assertThat(kept.frame().data().toString()).contains("web");
        policy("p1", "node { policy = 'read' }");
        assertThat(kept.frame()).isNull();
    }

    @Test
    void entriesNameTheTokenByItsAccessorAndNeverShowASecret() {
        String secret = token("namespace 'default' { policy = 'write' }\nkey 'k' { policy = 'write' }");
        send(
                        api.server().httpAddress(),
                        secret,
                        "PUT",
                        "/v1/jobs",
                        RunningApi.bodyOf(SampleJobs.service("web", 1)).toString())
                .json();
        consul(secret, "PUT", "/v1/kv/k", "v").json();
        put(ROOT, "/v1/var/db", "{'Items': {'password': 'hunter2'}}").json();

        assertThat(get(ROOT, "/v1/audit/events?actor=" + accessorOf(secret)).each("Entity"))
                .contains("job/default/web")
                .anyMatch(entity -> entity.startsWith("kv"));
        assertThat(get(ROOT, "/v1/audit/events").text())
                .contains("TokenWritten")
                .doesNotContain(secret, ROOT, "hunter2");
        assertThat(get(ROOT, "/v1/acl/tokens").text()).doesNotContain(secret, ROOT);
    }

    @Test
    void aOneTimeTokenIsExchangedOnce() {
        String body = "{'OneTimeSecretID': '%s'}"
                .formatted(put(ROOT, "/v1/acl/token/onetime", "")
                        .json()
                        .findValue("OneTimeSecretID")
                        .asText());

        assertThat(put("", "/v1/acl/token/onetime/exchange", body).text()).contains(ROOT);
        assertThat(put("", "/v1/acl/token/onetime/exchange", body).status()).isEqualTo(403);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            namespace 'a' {;policy = 'reed';}                           | 2 | reed
            namespace 'a' {;policy = 'read';capabilities = ['dney'];}   | 3 | deny
            node { policy = 'read' };;namspace 'a' { policy = 'deny' }  | 3 | namespace
            key { policy = 'read' }                                     | 1 | lacks a name
            namespace 'a' {;variables {;path '/x' {};};}                | 3 | slash
            namespace 'a' {;policy = ;}                                 | 3 | Expected a value
            """)
    void aMalformedPolicyIsRefusedWithItsLine(String rules, int line, String cause) {
        policy("bad", rules.replace(';', '\n')).isRefused(400, "line " + line, cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFnamespace 'default' {\r\n\tpolicy = 'read'\r\n}\r\n",
                "{'namespace': {'default': {'policy': 'read'}}}",
                "{'namespace': [{'def*': [{'capabilities': ['list-jobs']}]}]}",
                "namespace { policy = 'read' }"
            })
    void aPolicyMeansTheSameInAnyOfItsForms(String rules) {
        assertThat(get(token(rules), "/v1/jobs").status()).isEqualTo(200);
    }
}
