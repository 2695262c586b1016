package muster.cli.config;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import muster.actors.GcSettings;
import muster.actors.HeartbeatSettings;
import muster.actors.KeySettings;
import muster.actors.ServerSettings;
import muster.cli.terminal.Installation;
import muster.http.HttpSettings;
import muster.http.JobSettings;
import muster.http.acl.AclSettings;
import muster.http.edge.Limits;
import muster.http.region.FederationSettings;
import muster.persistence.cassandra.JournalSettings;
import muster.protocol.control.ServerInfo;
import muster.protocol.settings.SchedulerSettings;
import muster.scheduler.GcPolicy;

/** Turns an agent's configuration into the settings of the server, its journal and its HTTP ports. */
public final class ServerConfig {
    private static final int CQL_PORT = 9042;

    private ServerConfig() {}

    public static ServerSettings settings(AgentConfig config, Path dataDir) {
        return new ServerSettings(
                new ServerInfo(
                        config.name(),
                        config.get(Keys.REGION),
                        config.get(Keys.DATACENTER),
                        config.serf().advertised().host(),
                        config.serf().bind().getPort(),
                        config.rpc().advertised().toString(),
                        config.http().advertised().toString(),
                        Installation.version()),
                config.serf().bind().getAddress().getHostAddress(),
                config.runsOwnJournal()
                        ? JournalSettings.at(List.of(
                                new InetSocketAddress(InetAddress.getLoopbackAddress(), config.ownJournalPort())))
                        : journal(config.values(), config.get(Keys.CONTACT_POINTS)),
                new HeartbeatSettings(
                        config.get(Keys.MIN_HEARTBEAT_TTL),
                        config.get(Keys.HEARTBEAT_GRACE),
                        config.get(Keys.FAILOVER_HEARTBEAT_TTL).orElse(null),
                        config.get(Keys.HEARTBEATS_PER_SECOND)),
                new GcSettings(
                        new GcPolicy(
                                config.get(Keys.EVAL_GC),
                                config.get(Keys.BATCH_EVAL_GC),
                                config.get(Keys.DEPLOYMENT_GC),
                                config.get(Keys.JOB_GC),
                                config.get(Keys.NODE_GC),
                                config.get(Keys.TOKEN_GC)),
                        config.get(Keys.GC_INTERVAL)),
                config.get(Keys.SCHEDULERS).orElse(Runtime.getRuntime().availableProcessors()),
                config.get(Keys.RETENTION),
                config.tls(),
                new KeySettings(dataDir.resolve("server").resolve("keystore"), config.get(Keys.KEY_ROTATION)));
    }

    /** What a new cluster starts with. */
    public static SchedulerSettings scheduler(AgentConfig config) {
        return new SchedulerSettings(
                config.get(Keys.SCHEDULER_ALGORITHM),
                new SchedulerSettings.Preemption(
                        config.get(Keys.PREEMPT_SERVICE),
                        config.get(Keys.PREEMPT_BATCH),
                        config.get(Keys.PREEMPT_SYSTEM),
                        config.get(Keys.PREEMPT_SYSBATCH)),
                config.get(Keys.OVERSUBSCRIPTION),
                config.get(Keys.REJECT_JOBS),
                config.get(Keys.PAUSE_BROKER));
    }

    public static HttpSettings http(AgentConfig config) {
        return new HttpSettings(
                        config.http().bind(),
                        config.rpc().bind(),
                        new Limits(config.get(Keys.CONNECTIONS_PER_CLIENT), config.get(Keys.PARKED)),
                        new JobSettings(config.get(Keys.TRACKED_VERSIONS), config.get(Keys.MAX_SOURCE_SIZE)))
                .withTls(config.tls())
                .withFederation(federation(config))
                .withAcl(acl(config))
                .withConsul(config.discovery().consul().orElse(null));
    }

    private static FederationSettings federation(AgentConfig config) {
        return new FederationSettings(
                config.serf().bind(),
                joinAddresses(config)
                        .flatMap(text -> Endpoint.parse(text).stream())
                        .map(Endpoint::toString)
                        .distinct()
                        .toList(),
                config.get(Keys.SERVER_JOIN.interval())
                        .or(() -> config.get(Keys.OLD_SERVER_JOIN.interval()))
                        .orElse(FederationSettings.NONE.retryInterval()),
                Math.max(config.get(Keys.SERVER_JOIN.most()), config.get(Keys.OLD_SERVER_JOIN.most())));
    }

    /** As they were written, so some may not be addresses. */
    static Stream<String> joinAddresses(AgentConfig config) {
        return Stream.of(Keys.SERVER_JOIN, Keys.OLD_SERVER_JOIN)
                .flatMap(keys -> Stream.of(keys.retry(), keys.start()))
                .flatMap(key -> config.get(key).stream());
    }

    private static AclSettings acl(AgentConfig config) {
        return new AclSettings(
                config.get(Keys.ACL),
                config.get(Keys.SHORTEST_TOKEN_TTL),
                config.get(Keys.LONGEST_TOKEN_TTL),
                config.get(Keys.OIDC_ISSUER),
                config.get(Keys.AUTHORITATIVE_REGION),
                config.get(Keys.REPLICATION_TOKEN),
                config.get(Keys.DATA_DIR)
                        .map(folder -> folder.resolve("server/acl-bootstrap-reset"))
                        .orElse(null));
    }

    /** How the {@code journal} block says to reach these nodes. */
    public static JournalSettings journal(Configuration values, List<Endpoint> contactPoints) {
        List<InetSocketAddress> nodes = contactPoints.stream()
                .map(node -> node.orPort(CQL_PORT).socketAddress())
                .toList();
        return new JournalSettings(
                nodes,
                values.get(Keys.KEYSPACE),
                values.get(Keys.JOURNAL_DATACENTER),
                values.get(Keys.REPLICATION).orElse(JournalSettings.at(nodes).replicationFactor()),
                values.get(Keys.JOURNAL_USER)
                        .map(user -> new JournalSettings.Credentials(
                                user, values.get(Keys.JOURNAL_PASSWORD).orElse("")))
                        .orElse(null),
                values.get(Keys.JOURNAL_CA)
                        .map(authority -> new JournalSettings.Tls(
                                authority,
                                values.get(Keys.JOURNAL_CERT).orElse(null),
                                values.get(Keys.JOURNAL_KEY).orElse(null)))
                        .orElse(null));
    }
}
