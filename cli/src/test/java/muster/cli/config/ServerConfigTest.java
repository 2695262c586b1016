package muster.cli.config;

import static muster.cli.config.Configs.SERVER;
import static muster.cli.config.Configs.agent;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import muster.actors.HeartbeatSettings;
import muster.actors.ServerSettings;
import muster.persistence.cassandra.JournalSettings;
import muster.scheduler.GcPolicy;
import org.junit.jupiter.api.Test;

class ServerConfigTest {
    @Test
    void eachSettingReachesItsOwnPlace() {
        ServerSettings settings = ServerConfig.settings(agent(SERVER, """
                advertise { rpc = "lb.example:14647" }
                server {
                  min_heartbeat_ttl       = "1s"
                  heartbeat_grace         = "2s"
                  failover_heartbeat_ttl  = "3s"
                  eval_gc_threshold       = "4s"
                  batch_eval_gc_threshold = "5s"
                  deployment_gc_threshold = "6s"
                  job_gc_threshold        = "7s"
                  node_gc_threshold       = "8s"
                }
                journal {
                  contact_points = ["127.0.0.1", "127.0.0.2:9142", "127.0.0.3"]
                  username       = "muster"
                  password       = "secret"
                }
                """), Path.of("data"));

        assertThat(settings.self().rpcAddress()).isEqualTo("lb.example:14647");
        assertThat(settings.heartbeats()).isEqualTo(new HeartbeatSettings(seconds(1), seconds(2), seconds(3), 50));
        assertThat(settings.gc().policy())
                .extracting(
                        GcPolicy::evaluations,
                        GcPolicy::batchEvaluations,
                        GcPolicy::deployments,
                        GcPolicy::jobs,
                        GcPolicy::nodes)
                .containsExactly(seconds(4), seconds(5), seconds(6), seconds(7), seconds(8));
        assertThat(settings.journal().describe()).isEqualTo("127.0.0.1:9042, 127.0.0.2:9142, 127.0.0.3:9042");
        assertThat(settings.journal().replicationFactor()).isEqualTo(3);
        assertThat(settings.journal().credentials()).isEqualTo(new JournalSettings.Credentials("muster", "secret"));
    }

    @Test
    void aLoneServersJournalMovesWithItsPorts() {
        assertThat(ServerConfig.settings(agent(SERVER, "ports { serf = 7000 }"), Path.of("data"))
                        .journal()
                        .contactPoints())
                .containsExactly(new InetSocketAddress(InetAddress.getLoopbackAddress(), 7001));
    }

    private static Duration seconds(int amount) {
        return Duration.ofSeconds(amount);
    }
}
