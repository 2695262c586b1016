package muster.http.acl;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import muster.http.HttpSettings;
import muster.http.RunningApi;
import muster.http.Wire;
import muster.http.json.Json;
import muster.protocol.job.JobId;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A server with ACLs on, and ways to make tokens and call it with them. Single quotes in a text stand for double ones. */
abstract class GuardedApi {
    static final String ROOT = "00000000-0000-4000-8000-000000000001";

    @RegisterExtension
    final RunningApi api = new RunningApi(HttpSettings.at(RunningApi.ANY_PORT, RunningApi.ANY_PORT)
            .withConsul(RunningApi.ANY_PORT)
            .withAcl(new AclSettings(true, Duration.ofSeconds(1), Duration.ofHours(1), "", "", "", null)));

    private int policies;

    @BeforeEach
    void bootstrap() {
        put("", "/v1/acl/bootstrap", "{'BootstrapSecret': '" + ROOT + "'}").json();
    }

    RunningApi.Response send(InetSocketAddress port, String secret, String method, String path, String body) {
        return RunningApi.begin(port, method, path, body, "X-Nomad-Token", secret)
                .join();
    }

    RunningApi.Response get(String secret, String path) {
        return send(api.server().httpAddress(), secret, "GET", path, "");
    }

    RunningApi.Response put(String secret, String path, String body) {
        return send(api.server().httpAddress(), secret, "PUT", path, body.replace('\'', '"'));
    }

    RunningApi.Response delete(String secret, String path) {
        return send(api.server().httpAddress(), secret, "DELETE", path, "");
    }

    RunningApi.Response consul(String secret, String method, String path, String body) {
        return send(api.server().consulAddress(), secret, method, path, body.replace('\'', '"'));
    }

    RunningApi.Response policy(String name, String rules) {
        String body = Json.object()
                .put("Name", name)
                .put("Rules", rules.replace('\'', '"'))
                .toString();
        return send(api.server().httpAddress(), ROOT, "PUT", "/v1/acl/policy/" + name, body);
    }

    /** The secret of a token that holds one new policy for each text. They are named p1, p2 and so on. */
    String token(String... rules) {
        List<String> names = new ArrayList<>();
        for (String text : rules) {
            String name = "p" + ++policies;
            RunningApi.Response written = policy(name, text);
            assertThat(written.status()).as(written.text()).isEqualTo(200);
            names.add("'" + name + "'");
        }
        return tokenWith("'Policies': " + names);
    }

    String tokenWith(String fields) {
        return put(ROOT, "/v1/acl/token", "{'Type': 'client', " + fields + "}")
                .json()
                .get("SecretID")
                .asText();
    }

    String accessorOf(String secret) {
        return get(secret, "/v1/acl/token/self").json().get("AccessorID").asText();
    }

    void revoke(String secret) {
        assertThat(delete(ROOT, "/v1/acl/token/" + accessorOf(secret)).status()).isEqualTo(200);
    }

    /** Makes the namespace if need be. */
    JobId jobIn(String namespace, String id) {
        put(ROOT, "/v1/namespace/" + namespace, "{}");
        api.cluster.register(SampleJobs.service(id, 1).with(JobSpec::namespace, namespace));
        return new JobId(namespace, id);
    }

    /** One whose first frame has been read. */
    Wire stream(String secret, String path) {
        Wire stream = api.stream(path, "X-Nomad-Token: " + secret);
        assertThat(stream.frame()).isNotNull();
        return stream;
    }
}
