package muster.http.consul;

import static muster.http.consul.ConsulCaller.indexOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import muster.http.RunningApi;
import muster.http.RunningApi.Response;
import muster.http.Wire;
import muster.protocol.kv.KvCommand;
import muster.protocol.kv.KvOperation;
import muster.protocol.schema.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class KvRoutesTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    private final ConsulCaller consul = new ConsulCaller(api);

    @Test
    void anEntryHasUnsignedFlagsAndAReadHasConsulsHeaders() {
        consul.put("kv/a?flags=18446744073709551615", "one");
        Response read = consul.get("kv/a?stale&dc=dc1&unheard-of=1");
        assertThat(read.json()).isEqualTo(RunningApi.parse("""
                [{"Key": "a", "Value": "b25l", "Flags": 18446744073709551615, "LockIndex": 0, "CreateIndex": 1, "ModifyIndex": 1}]"""));
        assertThat(List.of(
                        read.header("X-Consul-Index"),
                        read.header("X-Consul-KnownLeader"),
                        read.header("X-Consul-LastContact")))
                .containsExactly("1", "true", "0");

        consul.put("kv/a", "");
        assertThat(consul.get("kv/a").json().at("/0/Value").isNull()).isTrue();
        assertThat(consul.get("kv/a?raw&at=1").text()).isEqualTo("one");
    }

    @Test
    void keysAreTextAndPrefixesArePlainAndInByteOrder() {
        List<String> keys = List.of("t/", "t//x", "t/B", "t/a+b %20?#", "t/b/x", "t/\uFFFD", "t/🙂", "top");
        keys.forEach(key ->
                consul.put("kv/" + RunningApi.escaped(key).replace("%2F", "/").replace("%2B", "+"), key));

        assertThat(consul.get("kv/?recurse").each("Key")).isEqualTo(keys);
        assertThat(consul.get("kv/t?keys&separator=/").text()).isEqualTo("[\"t/\",\"top\"]");
        assertThat(consul.get("kv/t/?raw").text()).isEqualTo("t/");
        assertThat(consul.get("kv//top?raw").text()).isEqualTo("top");
        consul.delete("kv/t/?recurse");
        assertThat(consul.get("kv/?keys").text()).isEqualTo("[\"top\"]");
    }

    @Test
    void checkAndSetWritesAndDeletesOnlyAtTheExpectedIndex() {
        assertThat(consul.wins("kv/a?cas=0", "1")).isTrue();
        assertThat(consul.wins("kv/a?cas=0", "2")).isFalse();
        assertThat(consul.wins("kv/a?cas=1", "3")).isTrue();
        assertThat(consul.delete("kv/a?cas=1").text()).isEqualTo("false");
        assertThat(consul.delete("kv/a?cas=2").text()).isEqualTo("true");

        Response gone = consul.get("kv/a");
        assertThat(List.of(gone.status(), gone.text(), indexOf(gone))).containsExactly(404, "", 3L);
    }

    @Test
    void aReadOfAMissingKeyWakesForThatKeyAlone() {
        consul.put("kv/other", "1");
        CompletableFuture<Response> key = consul.blocked("kv/app/key");
        CompletableFuture<Response> tree = consul.blocked("kv/app/?recurse");
        consul.put("kv/apple", "1");
        consul.delete("kv/other");
        assertThat(indexOf(consul.get("kv/app/key?index=1&wait=20ms"))).isEqualTo(1);

        consul.put("kv/app/key", "born");
        assertThat(key.join().each("Key")).containsExactly("app/key");
        assertThat(tree.join().each("Key")).containsExactly("app/key");
    }

    @Test
    void aKeyStreamsAsServerSentEvents() {
        consul.put("kv/other", "1");
        Wire stream = consul.stream("kv/a");
        assertThat(stream.frame().event()).isEqualTo("absent");
        consul.put("kv/a", "one");
        assertThat(stream.frame())
                .isEqualTo(new Wire.Frame(2, "result", consul.get("kv/a").json()));
    }

    @Test
    void badRequestsAreRefusedByNameAndChangeNothing() {
        assertThat(consul.wins("kv/a", "x".repeat(512 * 1024))).isTrue();
        consul.put("kv/a", "x".repeat(512 * 1024 + 1)).isRefused(413, "524288");
        consul.put("kv/", "x").isRefused(400, "key");
        consul.delete("kv/").isRefused(400, "key");
        consul.put("kv/" + "k".repeat(4097), "x").isRefused(400, "4096");
        consul.put("kv/a?cas=", "x").isRefused(400, "cas");
        consul.put("kv/a?flags=-1", "x").isRefused(400, "flags");
        consul.put("kv/a?cass=1", "x").isRefused(400, "cass");
        consul.put("kv/a?acquire=me", "x").isRefused(400, "acquire");
        consul.put("kv/a?cas=1&acquire=me", "x").isRefused(400, "cas and acquire");
        consul.put("kv/a?dc=mars", "x").isRefused(400, "mars");
        consul.get("kv/a?index=1&wait=5").isRefused(400, "wait");
        consul.get("kv/a?index=soon").isRefused(400, "index");
        consul.get("kv/a?raw", "Accept", "text/event-stream").isRefused(400, "raw");
        assertThat(consul.begin("POST", "kv/a", "x").join().status()).isEqualTo(405);
        assertThat(api.cluster.view().index()).isEqualTo(1);
    }

    @Test
    void aTransactionAppliesEverythingAtOneIndexOrNothing() {
        consul.put("kv/from", "10");
        consul.put("kv/stale", "x");
        String operations = """
                [{'KV': {'Verb': 'set', 'Key': 'to', 'Value': 'Mw=='}}, {'kv': {'verb': 'delete', 'key': 'stale'}},
                 {'KV': {'Verb': 'cas', 'Key': 'from', 'Value': 'Nw==', 'Index': %d}}, {'KV': {'Verb': 'get', 'Key': 'to'}}]""";

        Response refused = consul.put("txn", operations.formatted(7));
        assertThat(refused.status()).isEqualTo(409);
        assertThat(RunningApi.parse(refused.text()).findValuesAsText("OpIndex")).containsExactly("2");
        assertThat(api.cluster.view().index()).isEqualTo(2);

        JsonNode results = consul.put("txn", operations.formatted(1)).json();
        assertThat(results.findValuesAsText("Value")).containsExactly("null", "null", "Mw==");
        assertThat(results.findValuesAsText("CreateIndex")).containsExactly("3", "1", "3");
        assertThat(results.findValuesAsText("ModifyIndex")).containsOnly("3");
        assertThat(consul.get("kv/?recurse").each("Key")).containsExactly("from", "to");
        assertThat(api.cluster.foldsOfThePast).hasValue(0);
    }

    @Test
    void aTransactionsResultsAreOfItsOwnMomentWhateverFollows() {
        consul.put("kv/read", "then");
        api.cluster.listen(update -> {
            if (update.after().index() == 2) {
                api.cluster.must(KvCommand.Transact.of(KvOperation.set("read", Bytes.utf8("later"))));
            }
        });
        JsonNode results = consul.put(
                        "txn", "[{'KV': {'Verb': 'get', 'Key': 'read'}}, {'KV': {'Verb': 'set', 'Key': 'b'}}]")
                .json();

        assertThat(results.at("/Results/0/KV/Value").asText())
                .isEqualTo(Bytes.utf8("then").toBase64());
        assertThat(consul.get("kv/read?raw").text()).isEqualTo("later");
    }

    @Test
    void aTransactionThatOnlyReadsOrRepeatsWritesNothing() {
        consul.put("kv/t/a", "");
        assertThat(consul.put(
                                "txn",
                                "[{'KV': {'Verb': 'get-tree', 'Key': 't/'}}, {'KV': {'Verb': 'get-or-empty', 'Key': 'b'}}]")
                        .json()
                        .findValuesAsText("ModifyIndex"))
                .containsExactly("1", "0");
        assertThat(consul.put("txn", "[{'KV': {'Verb': 'set', 'Key': 't/a'}}]")
                        .json()
                        .findValuesAsText("ModifyIndex"))
                .containsExactly("1");
        assertThat(consul.put("txn", "[{'KV': {'Verb': 'check-not-exists', 'Key': 't/a'}}]")
                        .status())
                .isEqualTo(409);
    }

    @Test
    void oversizedAndMalformedTransactionsAreRefusedWhole() {
        String small = "{'KV': {'Verb': 'set', 'Key': 'a'}}";
        String large = "{'KV': {'Verb': 'set', 'Key': 'a', 'Value': '%s'}}".formatted("AAAA".repeat(100_000));
        consul.put("txn", Collections.nCopies(65, small).toString()).isRefused(413, "64");
        consul.put("txn", List.of(large, large).toString()).isRefused(413, "524288");
        consul.put("txn", "[%s, {'KV': {'Verb': 'sett', 'Key': 'a'}}]".formatted(small))
                .isRefused(400, "[1].KV.Verb");
        consul.put("txn", "[{'KV': {'Verb': 'set', 'Key': 'a', 'Value': '!'}}]").isRefused(400, "Value");
        consul.put("txn", "[%s, {'Node': {}}]".formatted(small)).isRefused(501, "Node");
        consul.put("txn", "").isRefused(400, "list");
        assertThat(api.cluster.view().index()).isZero();
    }

    @Test
    void aWriteThatIsRefusedForItsPrettyFlagHasNoEffect() {
        consul.put("kv/a?pretty=yes", "one").isRefused(400, "pretty");

        assertThat(consul.get("kv/a").status()).isEqualTo(404);
    }

    @Test
    void aKeysHistoryKeepsItsSlashes() {
        consul.put("kv/app", "plain");
        consul.put("kv/app/", "folder");

        assertThat(api.get("/v1/audit/key/app/").each("Value")).containsExactly("Zm9sZGVy");
    }

    @Test
    void halfOfASurrogatePairIsReplacedBeforeItIsStored() {
        consul.put("txn", "[{\"KV\": {\"Verb\": \"set\", \"Key\": \"\\ud83d\\ude00 \\ud83d\"}}]")
                .json();

        assertThat(api.cluster.view().kv().store().entries()).containsOnlyKeys("\uD83D\uDE00 \uFFFD");
    }
}
