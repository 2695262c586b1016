package muster.cli.agent;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import muster.cli.config.AgentConfig;
import muster.cli.config.DiscoveryPorts;
import muster.cli.config.Endpoint;
import muster.cli.config.Keys;
import muster.cli.process.WorkFolder;
import muster.cli.terminal.Installation;
import muster.cli.terminal.NextSteps;
import muster.cli.terminal.Table;

/** What an agent says about itself as it starts. */
final class Banner {
    private Banner() {}

    static String starting(AgentConfig config, WorkFolder folder) {
        return "==> Starting Muster v%s%n%s"
                .formatted(
                        Installation.version(),
                        describe(config)
                                .field("Data", folder)
                                .toString()
                                .indent(4)
                                .stripTrailing());
    }

    static String ready(AgentConfig config, boolean dev) {
        String address = config.localUrl();
        String ready = "==> Ready at " + address;
        return dev
                ? "%s%n%n%s%nCtrl-C stops the agent and its tasks."
                        .formatted(ready, NextSteps.at(address, Optional.empty()))
                : ready;
    }

    static Table describe(AgentConfig config) {
        Table table = Table.fields()
                .field("Name", config.name())
                .field("Role", config.isServer() ? (config.isClient() ? "server and client" : "server") : "client")
                .field("Region", config.get(Keys.REGION))
                .field("Datacenter", config.get(Keys.DATACENTER))
                .field("HTTP", config.http().advertised())
                .field("Consul API", DiscoveryPorts.describe(config.discovery().consul()))
                .field("DNS", DiscoveryPorts.describe(config.discovery().dns()));
        if (!config.isServer()) {
            return table.field("Servers", joined(config.servers()));
        }
        return table.field("RPC", config.rpc().advertised())
                .field("Serf", config.serf().advertised())
                .field(
                        "Journal",
                        config.runsOwnJournal()
                                ? "127.0.0.1:" + config.ownJournalPort() + " (its own)"
                                : joined(config.get(Keys.CONTACT_POINTS)));
    }

    private static String joined(List<Endpoint> endpoints) {
        return endpoints.stream().map(Endpoint::toString).collect(Collectors.joining(", "));
    }
}
