package muster.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import muster.client.RuntimeSettings;
import muster.client.driver.docker.DockerSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuntimeConfigTest {
    private static final String CLIENT =
            "data_dir = \"/data\"\nclient {\n enabled = true\n servers = [\"127.0.0.1\"]\n}";

    @Test
    void containersGetNothingOfTheHostUntilTheClientAllowsIt() {
        DockerSettings.Allowances usual =
                RuntimeConfig.settings(Configs.agent(CLIENT)).docker().allowances();

        assertThat(usual.privileged()).isFalse();
        assertThat(usual.hostMounts()).isFalse();
    }

    @Test
    void aConfigurationWrittenForNomadIsRead() {
        String text = """
                client {
                  cni_path = "/a:/b"
                  bridge_network_subnet = "10.8.0.0/16"
                }
                plugin "docker" {
                  config {
                    endpoint = "unix:///run/engine.sock"
                    allow_privileged = true
                    allow_caps = ["CAP_NET_ADMIN"]
                    volumes { enabled = true }
                    auth { config = "/etc/logins.json" }
                    gc {
                      image_delay = "1h"
                      dangling_containers { creation_grace = "5m" }
                    }
                    logging {
                      type = "journald"
                      config { tag = "x" }
                    }
                  }
                }""";
        RuntimeSettings settings = RuntimeConfig.settings(Configs.agent(CLIENT, text));
        DockerSettings docker = settings.docker();

        assertThat(Configs.read(text).warnings()).isEmpty();
        assertThat(settings.network().pluginFolders()).containsExactly("/a", "/b");
        assertThat(settings.network().subnet()).isEqualTo("10.8.0.0/16");
        assertThat(docker.sockets()).containsExactly("/run/engine.sock");
        assertThat(docker.allowances().privileged()).isTrue();
        assertThat(docker.allowances().hostMounts()).isTrue();
        assertThat(docker.allowances().capabilities()).containsExactly("net_admin");
        assertThat(docker.pulls().logins().file()).isEqualTo("/etc/logins.json");
        assertThat(docker.cleanup().imageDelay()).isEqualTo(Duration.ofHours(1));
        assertThat(docker.logging().options()).containsEntry("tag", "x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plugin "docker" { config { endpoint = "tcp://engine.test:2375" } } | a local socket
            plugin "docker" { config { allow_caps = ["flying"] } }             | no capability
            client { bridge_network_subnet = "10.0.0.300/8" }                  | a subnet such as
            """)
    void aMistakeIsNamed(String text, String cause) {
        assertThatThrownBy(() -> Configs.read(text)).hasMessageContaining(cause);
    }
}
