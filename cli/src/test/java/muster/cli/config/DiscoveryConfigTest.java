package muster.cli.config;

import static muster.cli.config.Configs.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import muster.client.discovery.definition.Definitions;
import muster.hcl.source.Source;
import org.junit.jupiter.api.Test;

class DiscoveryConfigTest {
    private static Definitions definitions(String... files) {
        return DiscoveryConfig.definitions(Configs.values(files));
    }

    @Test
    void blocksListsAndJsonSayTheSame() {
        Definitions fromBlocks = definitions("""
                service {
                  name = "web"
                  meta { team = "ops" }
                  check { ttl = "1m" }
                }
                watches {
                  type         = "services"
                  handler_type = "http"
                  http_handler_config {
                    path   = "http://127.0.0.1:9/hook"
                    header = { x-team = ["ops"] }
                  }
                }
                """);

        assertThat(fromBlocks.services()).hasSize(1);
        assertThat(definitions("""
                {"services": [{"name": "web", "meta": {"team": "ops"}, "checks": [{"ttl": "60s"}]}],
                 "watches": [{"type": "services", "handler_type": "http",
                   "http_handler_config": {"path": "http://127.0.0.1:9/hook", "header": {"x-team": ["ops"]}}}]}
                """)).isEqualTo(fromBlocks);
    }

    @Test
    void filesAddToEachOtherAndAReloadAppliesThem() {
        String first = "watches = [{ type = \"nodes\", args = [\"a\"] }]";
        Reload reload =
                Reload.between(Configs.values(first), Configs.values(first, first.replace("nodes", "services")));

        assertThat(reload.applied()).containsExactly("watches");
        assertThat(reload.running().get(Keys.WATCHES)).hasSize(2);
    }

    @Test
    void aBadWatchIsNamedByItsLine() {
        assertThatThrownBy(
                        () -> definitions(
                                "watches = [\n{ type = \"nodes\", args = [\"a\"] },\n{ type = \"keyprefx\", args = [\"a\"] },\n]"))
                .hasMessageContainingAll("file1:3", "\"watches\"", "keyprefx");
    }

    @Test
    void aConsulFolderGivesItsDefinitionsAndOneWarningForTheRest() {
        ConfigReader.Result read = ConfigReader.read(
                Configuration.EMPTY,
                List.of(),
                List.of(
                        Source.of(
                                "a.json",
                                "{\"server\": true, \"data_dir\": \"/x\", \"check\": {\"name\": \"disk\", \"ttl\": \"1m\"}}"),
                        Source.of("b.hcl", "ports { http = 1 }\nservice { name = \"web\" }")));

        assertThat(read.warnings()).singleElement().asString().endsWith("data_dir, ports, server");
        assertThat(read.configuration().get(Keys.DATA_DIR)).isEmpty();
        assertThat(read.configuration().get(Keys.CHECK)).hasSize(1);
        assertThat(read.configuration().get(Keys.SERVICE)).hasSize(1);
    }

    @Test
    void definitionsThatDoNotFitTogetherAreRefused() {
        Map.of(
                        "service { name = \"a\" }\nservices = [{ name = \"a\", port = 1 }]",
                                "more than one service has the id \"a\"",
                        "checks = [{ name = \"a\", ttl = \"1m\", service_id = \"b\" }]", "does not define",
                        "watches = [{ type = \"nodes\", args = [\"a\"], datacenter = \"far\" }]", "only its own",
                        "enable_local_script_checks = false\nchecks = [{ name = \"a\", args = [\"a\"], interval = \"1m\" }]",
                                "runs a script",
                        "ports { consul = 4646 }", "must differ",
                        "addresses { consul = \"0.0.0.0\" }", "allow_insecure_network")
                .forEach((file, words) ->
                        assertThatThrownBy(() -> Configs.agent(CLIENT, file)).hasMessageContaining(words));
    }

    @Test
    void theConsulPortIsOnAndDnsIsOffUnlessSaidOtherwise() {
        assertThat(Configs.agent(CLIENT).listeners())
                .containsEntry("ports.consul", new InetSocketAddress(InetAddress.getLoopbackAddress(), 8500))
                .doesNotContainKey("ports.dns");
        assertThat(Configs.agent(CLIENT, "ports {\nconsul = -1\ndns = 8600\n}").listeners())
                .containsOnlyKeys("ports.http", "ports.dns");
    }

    @Test
    void aclsAreGuardEnoughForAConsulPortBeyondLoopback() {
        assertThat(Configs.agent(CLIENT, "addresses { consul = \"0.0.0.0\" }", "acl { enabled = true }")
                        .warnings())
                .isEmpty();
    }
}
