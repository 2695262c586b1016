package muster.http.acl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import muster.http.RunningApi;
import muster.protocol.agent.AgentRpc;
import muster.protocol.agent.AwaitTemplateData;
import muster.protocol.agent.AwaitTemplateData.Interest;
import muster.protocol.agent.AwaitTemplateData.Result;
import muster.protocol.agent.TemplateQuery;
import muster.protocol.agent.TemplateQuery.Kind;
import muster.protocol.rpc.WireJson;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the servers give to templates, and what they show of variables' locks. */
class TemplateRightsTest extends GuardedApi {
    private static final TemplateQuery KEY = new TemplateQuery(Kind.KEY, "", "app/a");
    private static final TemplateQuery TREE = new TemplateQuery(Kind.KEY_TREE, "", "app");
    private static final Duration LONG = Duration.ofMinutes(1);

    @BeforeEach
    void fill() {
        consul(ROOT, "PUT", "/v1/kv/app/a", "one").json();
        consul(ROOT, "PUT", "/v1/kv/app/b", "two").json();
        put(ROOT, "/v1/var/app/a", "{'Items': {'k': 'v'}}").json();
    }

    private CompletableFuture<List<Result>> ask(Duration wait, List<Interest> interests) {
        String request = new String(WireJson.PLAIN.write(new AwaitTemplateData(interests, wait)), UTF_8);
        return RunningApi.begin(api.server().rpcAddress(), "POST", AgentRpc.TEMPLATE_DATA.path(), request)
                .thenApply(
                        reply -> WireJson.PLAIN
                                .read(reply.json().toString().getBytes(UTF_8), AwaitTemplateData.Answer.class)
                                .results()
                                .stream()
                                .sorted(Comparator.comparingInt(Result::position))
                                .toList());
    }

    private Result first(TemplateQuery query, String token) {
        return ask(LONG, List.of(new Interest(query, token, 0, null, false)))
                .join()
                .get(0);
    }

    private static List<Interest> after(Result seen, TemplateQuery query, String token) {
        return List.of(new Interest(query, token, seen.index(), seen.fingerprint(), false));
    }

    private static String text(Result result) {
        return new String(result.body().toArray(), UTF_8);
    }

    @Test
    void everyKindAnswersAtOnceAndAllButDatacentersNeedARight() {
        for (Kind kind : Kind.values()) {
            TemplateQuery query = new TemplateQuery(kind, "default", "absent");

            assertThat(first(query, ROOT).body()).as("%s", kind).isNotNull();
            assertThat(first(query, "").refusal())
                    .as("%s", kind)
                    .isEqualTo(kind == Kind.DATACENTERS ? "" : "Permission denied");
        }
    }

    @Test
    void aTokenGetsOnlyWhatItMayRead() {
        String token = token("key 'app/a' { policy = 'read' }");

        List<Result> results = ask(
                        LONG,
                        Stream.of(
                                        KEY,
                                        TREE,
                                        new TemplateQuery(Kind.KEY, "", "app/b"),
                                        new TemplateQuery(Kind.VARIABLE, "default", "app/a"))
                                .map(query -> new Interest(query, token, 0, null, false))
                                .toList())
                .join();

        assertThat(results).extracting(result -> result.body() != null).containsExactly(true, true, false, false);
        assertThat(text(results.get(1))).contains("app/a").doesNotContain("app/b");
    }

    @Test
    void aChangeEndsTheWaitButIsWithheldFromATokenThatWasRevoked() {
        String token = token("key 'app/a' { policy = 'read' }");
        Result seen = first(KEY, token);
        CompletableFuture<List<Result>> kept = ask(LONG, after(seen, KEY, ROOT));
        CompletableFuture<List<Result>> revoked = ask(LONG, after(seen, KEY, token));

        revoke(token);
        consul(ROOT, "PUT", "/v1/kv/app/a", "new").json();

        assertThat(text(kept.join().get(0))).contains("bmV3");
        assertThat(revoked.join()).containsExactly(new Result(0, 0, 0, null, "Permission denied"));
    }

    @Test
    void aChangeOfPolicyIsNewsThoughNoKeyChanged() {
        String token = token("key_prefix 'app' { policy = 'read' }");
        Result seen = first(TREE, token);
        assertThat(ask(Duration.ZERO, after(seen, TREE, token)).join()).isEmpty();

        policy("p1", "key 'app/a' { policy = 'read' }");

        assertThat(text(ask(Duration.ZERO, after(seen, TREE, token)).join().get(0)))
                .doesNotContain("app/b");
    }

    @Test
    void aLocksIdIsShownOnlyToItsHolderAndToManagement() {
        String rules = "namespace 'default' {\nvariables {\npath 'app/*' { capabilities = [%s] }\n}\n}";
        String writer = token(rules.formatted("'write'"));
        String reader = token(rules.formatted("'read'"));
        assertThat(put(reader, "/v1/var/app/a?lock-acquire", "{}").status()).isEqualTo(403);

        RunningApi.Response acquired = put(writer, "/v1/var/app/a?lock-acquire", "{}");

        String id = acquired.json().at("/Lock/ID").asText();
        assertThat(acquired.text()).doesNotContain("Items");
        assertThat(get(ROOT, "/v1/var/app/a").text()).contains(id);
        assertThat(List.of(
                        get(reader, "/v1/var/app/a").text(),
                        get(reader, "/v1/vars").text(),
                        text(first(new TemplateQuery(Kind.VARIABLE, "default", "app/a"), reader))))
                .allMatch(shown -> shown.contains("TTL") && !shown.contains(id));
    }
}
