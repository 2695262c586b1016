package muster.http.acl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import muster.http.RunningApi;
import muster.http.Wire;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;

class EnforcementTest extends GuardedApi {
    private static final String TEAM_A = "namespace 'team-a' { policy = 'read' }";

    private List<Integer> statuses(String secret, String... paths) {
        return Stream.of(paths).map(path -> get(secret, path).status()).toList();
    }

    @Test
    void theClosestPatternCountsAndADenialOfItWins() {
        List.of("team-a", "team-b", "team-secret", "other").forEach(namespace -> jobIn(namespace, "web"));
        String secret = token(
                "namespace 'team-*' { policy = 'read' }\nnamespace 'team-b' { policy = 'write' }",
                "namespace 'team-b' { policy = 'deny' }\nnamespace '*-secret' { policy = 'deny' }");

        assertThat(get(secret, "/v1/jobs?namespace=*").each("Namespace")).containsExactly("team-a");
        assertThat(get(secret, "/v1/namespaces").each("Name")).containsExactly("team-a");
        assertThat(get(ROOT, "/v1/jobs?namespace=*").each("Namespace")).hasSize(4);
        assertThat(delete(secret, "/v1/job/web?namespace=team-a").status()).isEqualTo(403);
    }

    @Test
    void whatIsHiddenAndWhatIsAbsentAreRefusedAlike() {
        String node = api.cluster.register(SampleNodes.node("n1"));
        String hidden = api.cluster.place(jobIn("team-b", "web"), node, 0).id();
        put(ROOT, "/v1/watch/theirs?namespace=team-b", "{'Type': 'jobs'}").json();
        String secret = token(TEAM_A);

        for (String id : List.of(hidden, api.cluster.newId())) {
            assertThat(statuses(
                            secret,
                            "/v1/allocation/" + id,
                            "/v1/client/fs/ls/" + id,
                            "/v1/allocation/" + id + "?at=" + api.cluster.view().index()))
                    .containsOnly(403);
        }
        assertThat(statuses(
                        secret,
                        "/v1/job/web?namespace=team-b",
                        "/v1/job/none?namespace=team-b",
                        "/v1/jobs?namespace=none",
                        "/v1/watch/theirs",
                        "/v1/watch/none"))
                .containsOnly(403);
        assertThat(put(secret, "/v1/search?namespace=*", "{'Prefix': 'w', 'Context': 'jobs'}")
                        .text())
                .doesNotContain("web");
    }

    @Test
    void thePastAndTheAuditLogAreReadWithTodaysRights() {
        jobIn("team-a", "ours");
        jobIn("team-b", "theirs");
        String secret = token("namespace '*' { policy = 'read' }");
        String then = "/v1/jobs?namespace=*&at=" + api.cluster.view().index();
        assertThat(get(secret, then).each("ID")).containsExactlyInAnyOrder("ours", "theirs");

        policy("p1", TEAM_A);

        assertThat(get(secret, then).each("ID")).containsExactly("ours");
        assertThat(get(secret, "/v1/audit/events").each("Entity")).containsOnly("job/team-a/ours");
        assertThat(get(secret, "/v1/audit/diff?from=1").text())
                .contains("ours")
                .doesNotContain("theirs", "team-b", "p1");
        assertThat(statuses(secret, "/v1/audit/why/job/theirs?namespace=team-b", "/v1/audit/key/any"))
                .containsOnly(403);
    }

    @Test
    void streamsCarryOnlyWhatTheTokenMaySee() {
        String secret = token(TEAM_A);
        Wire results = stream(secret, "/v1/jobs?namespace=*");
        Wire events = api.open("/v1/event/stream?topic=Job&namespace=*", "X-Nomad-Token: " + secret);
        assertThat(events.head()).contains(" 200 ");

        jobIn("team-b", "theirs");
        jobIn("team-a", "ours");

        assertThat(results.frame().data().toString()).contains("ours").doesNotContain("theirs");
        assertThat(Stream.generate(events::line)
                        .filter(line -> line.contains("Events"))
                        .findFirst()
                        .orElseThrow())
                .contains("ours")
                .doesNotContain("theirs");
        assertThat(get(secret, "/v1/event/stream?topic=ACLToken").status()).isEqualTo(403);
    }

    @Test
    void variablesFollowTheirClosestPath() {
        List.of("app/db", "app/root/key", "other")
                .forEach(path ->
                        put(ROOT, "/v1/var/" + path, "{'Items': {'a': 'b'}}").json());
        String secret = token("""
                namespace 'default' {
                  variables {
                    path 'app/*' { capabilities = ['read'] }
                    path 'app/root/*' { capabilities = ['deny'] }
                    path 'other' { capabilities = ['write'] }
                  }
                }""");

        assertThat(statuses(secret, "/v1/var/app/db", "/v1/var/app/root/key", "/v1/var/other"))
                .containsExactly(200, 403, 403);
        assertThat(get(secret, "/v1/vars").each("Path")).containsExactly("app/db");
        assertThat(put(secret, "/v1/var/other?cas=1", "{'Items': {'c': 'd'}}").text())
                .as("a conflict shows no items to one who may only write")
                .doesNotContain("\"b\"");
    }

    @Test
    void keysAndServicesAreGuardedOnTheConsulPort() {
        List.of("app/a", "app/private/b", "other")
                .forEach(key -> consul(ROOT, "PUT", "/v1/kv/" + key, "v").json());
        for (String name : List.of("web", "db")) {
            consul(
                            ROOT,
                            "PUT",
                            "/v1/catalog/register",
                            "{'Node': 'n', 'Address': '127.0.0.1', 'Service': {'Service': '%s'}}".formatted(name))
                    .json();
        }
        String secret = token("""
                key_prefix 'app/' { policy = 'write' }
                key_prefix 'app/private/' { policy = 'deny' }
                service 'web' { policy = 'read' }
                node_prefix '' { policy = 'read' }""");

        assertThat(consul(secret, "GET", "/v1/kv/app/?recurse", "").each("Key")).containsExactly("app/a");
        assertThat(consul(secret, "GET", "/v1/kv/other", "").status()).isEqualTo(403);
        assertThat(consul(secret, "DELETE", "/v1/kv/app/?recurse", "").status()).isEqualTo(403);
        assertThat(consul(secret, "PUT", "/v1/txn", "[{'KV': {'Verb': 'get', 'Key': 'other'}}]")
                        .text())
                .contains("Permission denied");
        assertThat(consul(secret, "PUT", "/v1/txn", "[{'KV': {'Verb': 'get-tree', 'Key': 'app/'}}]")
                        .text())
                .doesNotContain("private/b");
        assertThat(consul(secret, "GET", "/v1/catalog/services", "").text())
                .contains("web")
                .doesNotContain("db");
        assertThat(consul(secret, "GET", "/v1/catalog/node/n", "").text())
                .contains("web")
                .doesNotContain("\"db\"");
        assertThat(consul(secret, "PUT", "/v1/catalog/deregister", "{'Node': 'n', 'ServiceID': 'web'}")
                        .status())
                .isEqualTo(403);
        assertThat(get(secret, "/v1/nodes").status())
                .as("a rule for the catalog's nodes")
                .isEqualTo(403);
    }

    @Test
    void aNamedWatchNeedsTheRightToWhatItLooksAtAndAWebhookNeedsManagement() {
        String secret = token("key_prefix 'app/' { policy = 'read' }");
        put(ROOT, "/v1/watch/theirs", "{'Type': 'key', 'Key': 'other'}").json();

        assertThat(put(secret, "/v1/watch/ours", "{'Type': 'key', 'Key': 'app/a'}")
                        .status())
                .isEqualTo(200);
        assertThat(put(secret, "/v1/watch/more", "{'Type': 'key', 'Key': 'other'}")
                        .status())
                .isEqualTo(403);
        assertThat(put(
                                secret,
                                "/v1/watch/hook",
                                "{'Type': 'key', 'Key': 'app/a', 'Webhook': {'URL': 'http://127.0.0.1:%d/'}}"
                                        .formatted(api.server().httpAddress().getPort()))
                        .status())
                .isEqualTo(403);
        assertThat(get(secret, "/v1/watches").each("Name")).containsExactly("ours");
        assertThat(delete(secret, "/v1/watch/theirs").status()).isEqualTo(403);
    }

    @Test
    void aJobGoesOnlyWhereItsTokenMayPutItAndANamespaceInUseStays() {
        jobIn("team-b", "theirs");
        put(ROOT, "/v1/namespace/team-a", "{}");
        String secret = token("namespace 'team-a' { policy = 'write' }");
        Function<String, RunningApi.Response> submit = namespace -> send(
                api.server().httpAddress(),
                secret,
                "PUT",
                "/v1/jobs",
                RunningApi.bodyOf(SampleJobs.service("web", 1).with(JobSpec::namespace, namespace))
                        .toString());

        assertThat(submit.apply("team-a").status()).isEqualTo(200);
        assertThat(submit.apply("team-b").status()).isEqualTo(403);
        delete(ROOT, "/v1/namespace/team-a").isRefused(409, "non-terminal jobs");
    }

    @Test
    void snapshotsAndKeysTakeCapabilitiesThatNoShorthandGives() {
        String[] paths = {"/v1/operator/scheduler/configuration", "/v1/operator/keyring/keys", "/v1/operator/snapshot"};
        String keeper = token("operator { capabilities = ['keyring-read'] }");

        assertThat(statuses(token("operator { policy = 'write' }"), paths)).containsExactly(200, 403, 403);
        assertThat(statuses(keeper, paths)).containsExactly(403, 200, 403);
        assertThat(put(keeper, "/v1/operator/keyring/rotate", "").status()).isEqualTo(403);
    }
}
