package muster.cli.config;

import static muster.cli.config.Configs.CLIENT;
import static muster.cli.config.Configs.SERVER;
import static muster.cli.config.Configs.agent;
import static muster.cli.config.Configs.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgentConfigTest {
    private static final Path DATA = Path.of("/data");

    @ParameterizedTest
    @ValueSource(strings = {"bind_addr = \"192.0.2.1\"", "addresses { serf = \"192.0.2.1\" }"})
    void aServerLeavesLoopbackOnlyWhenToldThatItIsInsecure(String address) {
        assertThatThrownBy(() -> agent(SERVER, address)).hasMessageContaining("allow_insecure_network");
        assertThat(agent(SERVER, address, "allow_insecure_network = true").warnings())
                .singleElement()
                .asString()
                .contains("no TLS");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            server { enabled = false }            | has no role
            server { bootstrap_expect = 3 }       | must share a journal
            journal { keyspace = "other" }        | journal.contact_points must name a node
            ports { rpc = 4646 }                  | must all differ
            advertise { serf = "127.0.0.1:1" }    | advertise.serf
            """)
    void contradictionsAreRefused(String text, String explanation) {
        assertThatThrownBy(() -> agent(SERVER, text)).hasMessageContaining(explanation);
    }

    @Test
    void aClientNeedsAServerAndGivesItTheUsualPort() {
        assertThatThrownBy(() -> agent("client { enabled = true }")).hasMessageContaining("client.servers");
        assertThat(ClientConfig.settings(agent(CLIENT), DATA).servers()).containsExactly("localhost:4647");
    }

    @Test
    void anAgentThatIsBothKeepsMemoryForItsServerUnlessToldOtherwise() {
        String big = "client { memory_total_mb = 8192 }";

        assertThat(reservedMb(CLIENT, big)).isZero();
        assertThat(reservedMb(CLIENT, SERVER, big)).isEqualTo(1792);
        assertThat(reservedMb(CLIENT, SERVER, "client { memory_total_mb = 2000 }"))
                .isEqualTo(1000);
        assertThat(reservedMb(CLIENT, SERVER, big, "client { reserved { memory = 0 } }"))
                .isZero();
    }

    @Test
    void anOptionWithoutEffectIsNamed() {
        assertThat(agent(
                                CLIENT,
                                "client { options = { \"docker.volumes\" = \"1\", \"driver.allowlist\" = \"raw_exec\" } }")
                        .warnings())
                .containsExactly("\"docker.volumes\" in client.options has no effect");
    }

    @Test
    void aReloadAppliesOnlyWhatCanChangeLiveAndKeepsNamingTheRest() {
        Configuration running = values("log_level = \"debug\"\nserver { heartbeat_grace = \"60s\" }");
        Configuration wanted = values("datacenter = \"new\"\nserver { heartbeat_grace = \"1m\" }");

        Reload first = Reload.between(running, wanted);
        assertThat(first.applied()).containsExactly("log_level");
        assertThat(first.running().get(Keys.LOG_LEVEL)).isEqualTo(LogLevel.INFO);
        assertThat(first.running().get(Keys.DATACENTER)).isEqualTo("dc1");

        Reload second = Reload.between(first.running(), wanted);
        assertThat(second.applied()).isEmpty();
        assertThat(second.needingRestart()).containsExactly("datacenter");
    }

    private static int reservedMb(String... files) {
        return ClientConfig.settings(agent(files), DATA).reserved().memoryMb();
    }
}
