package muster.cli.config;

import java.nio.file.Path;
import java.util.stream.Stream;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Installation;
import muster.client.discovery.DiscoverySettings;
import muster.client.discovery.check.Probe;
import muster.client.discovery.definition.CheckDefinition;
import muster.client.discovery.definition.Definitions;

/** Turns an agent's configuration into the settings of its services, checks and watches. */
public final class DiscoveryConfig {
    private DiscoveryConfig() {}

    public static DiscoverySettings settings(AgentConfig config, Path dataDir) {
        return new DiscoverySettings(
                config.name(),
                Installation.version(),
                config.get(Keys.DATACENTER),
                (config.isServer() ? config.serf() : config.http()).advertised().host(),
                config.get(Keys.META),
                config.isServer(),
                dataDir.resolve("discovery"),
                config.servers().stream().map(Endpoint::toString).toList(),
                config.isServer() ? null : config.discovery().consul().orElse(null),
                config.discovery().dns().orElse(null),
                definitions(config.values()),
                config.tls(),
                config.get(Keys.ACL),
                config.get(Keys.DNS_TOKEN));
    }

    static Definitions definitions(Configuration values) {
        return new Definitions(
                Stream.concat(values.get(Keys.SERVICE).stream(), values.get(Keys.SERVICES).stream())
                        .toList(),
                Stream.concat(values.get(Keys.CHECK).stream(), values.get(Keys.CHECKS).stream())
                        .toList(),
                values.get(Keys.WATCHES));
    }

    static void validate(AgentConfig config) {
        Definitions definitions = definitions(config.values());
        try {
            definitions.validate(config.get(Keys.DATACENTER));
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        }
        for (CheckDefinition check : definitions.allChecks()) {
            if (check.probe() instanceof Probe.Program && !config.get(Keys.SCRIPT_CHECKS)) {
                throw new CommandFailure(
                        "check \"%s\" runs a script, but %s is false".formatted(check.id(), Keys.SCRIPT_CHECKS.path()));
            }
        }
    }
}
