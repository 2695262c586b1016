package muster.cli.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import muster.cli.FakeAgent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CatalogCommandsTest {
    @RegisterExtension
    final FakeAgent agent = new FakeAgent();

    @Test
    void anInstanceHasItsWorstCheckAndFallsBackToItsNodesAddress() {
        agent.on("GET /v1/health/service/web", """
                [{'Node': {'Node': 'edge', 'Address': '::1'}, 'Service': {'ID': 'web-1', 'Port': 80},
                  'Checks': [{'Status': 'warning'}, {'Status': 'passing'}]}]""");

        assertThat(agent.run("catalog", "service", "-tag", "a", "-tag", "b", "-node-meta", "rack=r7", "web")
                        .out())
                .containsPattern("edge +\\[::1]:80 +warning");
        assertThat(agent.last("GET /v1/health/service/web").target().getQuery())
                .isEqualTo("tag=a&tag=b&node-meta=rack:r7");
    }

    @Test
    void aServiceIsRegisteredFromAFileAndDeregisteredByIt(@TempDir Path folder) throws IOException {
        agent.on("PUT /v1/agent/service/register", "").on("PUT /v1/agent/service/deregister/db-1", "");
        Path file = Files.writeString(
                folder.resolve("db.hcl"), "service {\n name = \"db\"\n id = \"db-1\"\n port = 5432\n}");

        assertThat(agent.run("services", "register", file.toString()).out()).isEqualTo("Registered service: db\n");
        assertThat(agent.last("PUT /v1/agent/service/register")
                        .json()
                        .path("port")
                        .intValue())
                .isEqualTo(5432);
        assertThat(agent.run("services", "deregister", file.toString()).code()).isZero();

        Files.writeString(file, "service {\n name = \"db\"\n prot = 5432\n}");
        assertThat(agent.run("services", "register", file.toString()).err()).contains("db.hcl", "prot");
    }

    @Test
    void consulsTokenWinsOverNomadsAndAFileOverBoth(@TempDir Path folder) throws IOException {
        agent.on("PUT /v1/agent/maintenance", "").withVariable("NOMAD_TOKEN", "nomads");
        Supplier<String> sent = () -> {
            agent.run("maint", "-enable");
            return agent.last("PUT /v1/agent/maintenance")
                    .headers()
                    .get("X-Nomad-Token")
                    .get(0);
        };

        assertThat(sent.get()).isEqualTo("nomads");
        agent.withVariable("CONSUL_HTTP_TOKEN", "consuls");
        assertThat(sent.get()).isEqualTo("consuls");
        agent.withVariable(
                "CONSUL_HTTP_TOKEN_FILE",
                Files.writeString(folder.resolve("token"), "filed\r\n").toString());
        assertThat(sent.get()).isEqualTo("filed");
    }

    @Test
    void aJobsServiceIsFoundInItsNamespace() {
        agent.on("GET /v1/services", "[{'Namespace': 'shop', 'Services': [{'ServiceName': 'web'}]}]")
                .on("GET /v1/service/web", "[{'JobID': 'front', 'Address': '10.0.0.7', 'Port': 80}]");

        assertThat(agent.run("service", "info", "-namespace", "*", "w").out()).containsPattern("front +10.0.0.7:80");
        assertThat(agent.last("GET /v1/service/web").parameter("namespace")).isEqualTo("shop");
    }
}
