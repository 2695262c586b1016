package muster.cli.agent;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import muster.cli.config.AgentConfig;
import muster.cli.config.Keys;
import muster.cli.config.Reload;
import muster.cli.diagnosis.ProcessDiagnostics;
import muster.cli.process.Logging;
import muster.cli.process.WorkFolder;
import muster.cli.terminal.CommandFailure;
import muster.client.discovery.LocalClient;
import muster.client.discovery.Reloader;
import muster.hcl.source.HclException;
import muster.persistence.embedded.JournalNode;
import muster.persistence.embedded.Preflight;
import muster.protocol.agent.AgentApi;
import muster.protocol.agent.Diagnostics;
import muster.protocol.tls.Tls;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The roles that one process plays, started together and stopped in reverse. One thread drives it. */
final class Agent implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Agent.class);

    private final List<Role> roles = new ArrayList<>();
    private volatile AgentConfig config;
    private volatile boolean reloadRefused;
    private volatile Supplier<Diagnostics.@Nullable OwnNode> ownNode = () -> null;

    Agent(AgentConfig config) {
        this.config = config;
    }

    /** Fails before anything has started, rather than seconds into it. */
    void checkPorts() {
        config.listeners()
                .forEach((key, address) -> Preflight.portProblem(address).ifPresent(problem -> {
                    throw new CommandFailure("%s (%s)".formatted(problem, key));
                }));
    }

    /**
     * Returns without waiting for any role to be ready, so that Cassandra starts while the rest does.
     *
     * @param fatal told why, from another thread, if the agent cannot go on
     */
    void start(WorkFolder folder, Consumer<String> fatal, Reloader reloader) {
        if (config.runsOwnJournal()) {
            JournalNode node = JournalNode.alone(folder.path().resolve("journal"), config.ownJournalPort());
            roles.add(JournalRole.start(node, folder.isTemporary(), fatal));
        }
        Diagnostics diagnostics = new ProcessDiagnostics(
                () -> new Diagnostics.Facts(
                        config.get(Keys.LOG_LEVEL).name(), folder.path().toString(), reloadRefused, ownNode.get()),
                () -> config.get(Keys.ENABLE_DEBUG) || config.get(Keys.ACL));
        if (config.isClient()) {
            ownNode = () -> new Diagnostics.OwnNode("", "the client is starting");
        }
        CompletableFuture<AgentApi> local = new CompletableFuture<>();
        if (config.isServer()) {
            roles.add(ServerRole.start(
                    config, folder.path(), call -> local.thenCompose(api -> api.serve(call)), diagnostics));
        }
        LocalClient localClient = null;
        if (config.isClient()) {
            ClientRole client = ClientRole.start(config, folder.path(), diagnostics);
            ownNode = client::describe;
            roles.add(client);
            localClient = client.forDiscovery();
        }
        DiscoveryRole discovery = DiscoveryRole.start(config, folder.path(), localClient, reloader, List.copyOf(roles));
        roles.add(discovery);
        local.complete(discovery.agent().api());
    }

    AgentConfig config() {
        return config;
    }

    /** What the first role that is not ready waits for. */
    Optional<String> awaited() {
        for (Role role : roles) {
            if (!role.ready().isDone()) {
                return Optional.of(role.awaited());
            }
            try {
                role.ready().join();
            } catch (CompletionException e) {
                throw new CommandFailure(requireNonNullElse(e.getCause(), e).getMessage(), e);
            }
        }
        return Optional.empty();
    }

    /** Applies what changed and can. A configuration that would not start an agent changes nothing, and the result says why. */
    Optional<String> reload(Supplier<AgentConfig> reread) {
        try {
            AgentConfig wanted = reread.get();
            Reload reload = Reload.between(config.values(), wanted.values());
            List<String> applied = new ArrayList<>(reload.applied());
            if (renewCertificates(wanted.tls())) {
                applied.add("new certificates");
            }
            wanted.warnings().stream()
                    .filter(warning -> !config.warnings().contains(warning))
                    .forEach(log::warn);
            config = config.with(reload.running(), wanted.warnings());
            if (!reload.applied().isEmpty()) {
                Logging.apply(config.get(Keys.LOG_LEVEL), config.get(Keys.LOG_JSON));
            }
            // Even if the files are as before, since the API may have removed a service that they define.
            roles.forEach(role -> role.reload(config));
            reload.needingRestart()
                    .forEach(key -> log.warn("The change to \"{}\" takes effect only after a restart", key));
            log.info(
                    "Reloaded the configuration: {}",
                    applied.isEmpty() ? "no setting changed" : "applied " + String.join(", ", applied));
            reloadRefused = false;
            return Optional.empty();
        } catch (CommandFailure | HclException | IllegalArgumentException e) {
            reloadRefused = true;
            log.error("Refused the new configuration, and kept the old: {}", e.getMessage());
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** The files may have changed though no key has. Those that peers would refuse never replace those that they accept. */
    private boolean renewCertificates(Tls wanted) {
        Tls running = config.tls();
        if (!running.isOn() || !wanted.isOn() || running.credentials().equals(wanted.credentials())) {
            return false;
        }
        Optional<String> defect =
                new Tls(running.policy(), wanted.credentials()).defect(config.isServer(), Instant.now());
        if (defect.isPresent()
                && running.defect(config.isServer(), Instant.now()).isEmpty()) {
            throw new CommandFailure("tls: " + defect.get());
        }
        running.renew(wanted.credentials());
        log.info(
                "New connections use the new certificates, valid until {}",
                running.expiry().orElseThrow());
        return true;
    }

    @Override
    public void close() {
        while (!roles.isEmpty()) {
            try {
                roles.remove(roles.size() - 1).close();
            } catch (RuntimeException e) {
                log.error("A part of the agent did not stop cleanly", e);
            }
        }
    }
}
