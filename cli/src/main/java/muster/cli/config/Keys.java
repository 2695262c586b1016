package muster.cli.config;

import static muster.cli.config.Readers.atLeast;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import muster.actors.HeartbeatSettings;
import muster.actors.KeySettings;
import muster.client.ClientSettings;
import muster.client.artifact.ArtifactSettings;
import muster.client.discovery.definition.Author;
import muster.client.discovery.definition.CheckDecoder;
import muster.client.discovery.definition.CheckDefinition;
import muster.client.discovery.definition.ServiceDecoder;
import muster.client.discovery.definition.ServiceDefinition;
import muster.client.discovery.definition.WatchDecoder;
import muster.client.discovery.definition.WatchSpec;
import muster.hcl.value.Value;
import muster.http.JobSettings;
import muster.http.acl.AclSettings;
import muster.http.consul.ConsulWatches;
import muster.http.edge.ApiException;
import muster.http.edge.Limits;
import muster.persistence.cassandra.JournalSettings;
import muster.protocol.settings.SchedulerSettings;
import muster.protocol.spec.ConfigValue;
import muster.protocol.watch.WatchTarget;
import muster.scheduler.GcPolicy;

/** Every setting that Muster honours, with its type and default. {@link ForeignKeys} has the rest of Nomad's. */
public final class Keys {
    private static final SortedMap<String, Key<?>> BY_PATH = new TreeMap<>();
    private static final String SCHEDULER = "server.default_scheduler_config.";
    private static final String PREEMPTION = SCHEDULER + "preemption_config.";
    private static final Function<Value, String> LABEL = Readers.matching(
            "(?! )[^\\p{Cc}]{1,128}(?<! )", "up to 128 printable characters, with no space at either end");

    public static final Key<Optional<String>> NAME = optional("name", LABEL);
    public static final Key<String> REGION = key("region", LABEL, "global");
    public static final Key<String> DATACENTER = key(
            "datacenter",
            Readers.matching("(?! )[^\\p{Cc}*]{1,128}(?<! )", "a name without * and with no space at either end"),
            "dc1");
    public static final Key<Optional<Path>> DATA_DIR = optional("data_dir", Readers::path);
    public static final Key<LogLevel> LOG_LEVEL = key("log_level", Readers.oneOf(LogLevel.class), LogLevel.INFO);
    public static final Key<Boolean> LOG_JSON = flag("log_json");

    public static final Key<Boolean> ENABLE_DEBUG = key("enable_debug", Value::asBool, true);
    public static final Key<String> BIND_ADDR = key("bind_addr", Readers::host, "127.0.0.1");
    public static final Key<Boolean> ALLOW_INSECURE_NETWORK = flag("allow_insecure_network");
    public static final Listening HTTP = listening("http", 4646);
    public static final Listening RPC = listening("rpc", 4647);
    public static final Listening SERF = listening("serf", 4648);
    public static final Key<Optional<Integer>> JOURNAL_PORT = optional("ports.journal", Readers::port);

    public static final Key<Boolean> TLS_HTTP = flag("tls.http");
    public static final Key<Boolean> TLS_RPC = flag("tls.rpc");
    public static final Key<Optional<Boolean>> TLS_CONSUL = optional("tls.consul", Value::asBool);
    public static final Key<Optional<Path>> TLS_CA = optional("tls.ca_file", Readers::path);
    public static final Key<Optional<Path>> TLS_CERT = optional("tls.cert_file", Readers::path);
    public static final Key<Optional<Path>> TLS_KEY = optional("tls.key_file", Readers::path);
    public static final Key<Boolean> VERIFY_SERVER_HOSTNAME = flag("tls.verify_server_hostname");
    public static final Key<Boolean> VERIFY_HTTPS_CLIENT = flag("tls.verify_https_client");
    public static final Key<String> TLS_MIN_VERSION =
            key("tls.tls_min_version", Readers.matching("tls1[0-3]", "tls12 or tls13"), "tls12");
    public static final Key<List<String>> TLS_CIPHER_SUITES =
            key("tls.tls_cipher_suites", TlsConfig::cipherSuites, List.of());

    public static final Key<Boolean> SERVER = flag("server.enabled");
    public static final Joins SERVER_JOIN = joins("server.server_join.");

    /** The same keys where older files have them. */
    public static final Joins OLD_SERVER_JOIN = joins("server.");

    public static final Key<Integer> BOOTSTRAP_EXPECT = key("server.bootstrap_expect", atLeast(0), 1);
    public static final Key<Optional<Integer>> SCHEDULERS = optional("server.num_schedulers", Readers.between(0, 256));
    public static final Key<Duration> MIN_HEARTBEAT_TTL =
            span("server.min_heartbeat_ttl", HeartbeatSettings.DEFAULT.minTtl());
    public static final Key<Duration> HEARTBEAT_GRACE =
            span("server.heartbeat_grace", HeartbeatSettings.DEFAULT.grace());
    public static final Key<Optional<Duration>> FAILOVER_HEARTBEAT_TTL =
            optional("server.failover_heartbeat_ttl", Readers::span);
    public static final Key<Double> HEARTBEATS_PER_SECOND =
            key("server.max_heartbeats_per_second", Readers::rate, HeartbeatSettings.DEFAULT.maxPerSecond());
    public static final Key<Integer> TRACKED_VERSIONS =
            key("server.job_tracked_versions", atLeast(1), JobSettings.DEFAULT.trackedVersions());
    public static final Key<Integer> MAX_SOURCE_SIZE =
            key("server.job_max_source_size", Readers::byteCount, JobSettings.DEFAULT.maxSourceBytes());
    public static final Key<SchedulerSettings.Algorithm> SCHEDULER_ALGORITHM = key(
            SCHEDULER + "scheduler_algorithm",
            Readers.oneOf(SchedulerSettings.Algorithm.class),
            SchedulerSettings.DEFAULT.algorithm());
    public static final Key<Boolean> OVERSUBSCRIPTION = flag(SCHEDULER + "memory_oversubscription_enabled");
    public static final Key<Boolean> REJECT_JOBS = flag(SCHEDULER + "reject_job_registration");
    public static final Key<Boolean> PAUSE_BROKER = flag(SCHEDULER + "pause_eval_broker");
    public static final Key<Boolean> PREEMPT_SERVICE = flag(PREEMPTION + "service_scheduler_enabled");
    public static final Key<Boolean> PREEMPT_BATCH = flag(PREEMPTION + "batch_scheduler_enabled");
    public static final Key<Boolean> PREEMPT_SYSTEM = key(PREEMPTION + "system_scheduler_enabled", Value::asBool, true);
    public static final Key<Boolean> PREEMPT_SYSBATCH = flag(PREEMPTION + "sysbatch_scheduler_enabled");
    public static final Key<Duration> GC_INTERVAL = span("server.job_gc_interval", Duration.ofMinutes(5));
    public static final Key<Duration> KEY_ROTATION = span("server.root_key_rotation_threshold", KeySettings.USUAL_USE);
    public static final Key<Duration> JOB_GC = span("server.job_gc_threshold", GcPolicy.DEFAULT.jobs());
    public static final Key<Duration> EVAL_GC = span("server.eval_gc_threshold", GcPolicy.DEFAULT.evaluations());
    public static final Key<Duration> BATCH_EVAL_GC =
            span("server.batch_eval_gc_threshold", GcPolicy.DEFAULT.batchEvaluations());
    public static final Key<Duration> DEPLOYMENT_GC =
            span("server.deployment_gc_threshold", GcPolicy.DEFAULT.deployments());
    public static final Key<Duration> NODE_GC = span("server.node_gc_threshold", GcPolicy.DEFAULT.nodes());

    public static final Key<List<Endpoint>> CONTACT_POINTS = endpoints("journal.contact_points");
    public static final Key<String> KEYSPACE = key(
            "journal.keyspace",
            Readers.matching("[a-z][a-z0-9_]{0,47}", "up to 48 of a-z, 0-9 and _, a letter first"),
            JournalSettings.DEFAULT_KEYSPACE);
    public static final Key<String> JOURNAL_DATACENTER =
            key("journal.datacenter", LABEL, JournalSettings.DEFAULT_DATACENTER);
    public static final Key<Optional<Integer>> REPLICATION =
            optional("journal.replication_factor", Readers.between(1, 9));
    public static final Key<Optional<String>> JOURNAL_USER = optional("journal.username", Value::asString);
    public static final Key<Optional<String>> JOURNAL_PASSWORD = optional("journal.password", Value::asString);
    public static final Key<Optional<Path>> JOURNAL_CA = optional("journal.tls.ca_file", Readers::path);
    public static final Key<Optional<Path>> JOURNAL_CERT = optional("journal.tls.cert_file", Readers::path);
    public static final Key<Optional<Path>> JOURNAL_KEY = optional("journal.tls.key_file", Readers::path);
    public static final Key<Duration> RETENTION = span("journal.retention", Duration.ofDays(90));

    public static final Key<Boolean> CLIENT = flag("client.enabled");
    public static final Key<List<Endpoint>> SERVERS = endpoints("client.servers");
    public static final Key<List<Endpoint>> RETRY_JOIN = endpoints("client.server_join.retry_join");
    public static final Key<Optional<Path>> STATE_DIR = optional("client.state_dir", Readers::path);
    public static final Key<Optional<Path>> ALLOC_DIR = optional("client.alloc_dir", Readers::path);
    public static final Key<String> NODE_CLASS = key("client.node_class", LABEL, "");
    public static final Key<String> NODE_POOL = key(
            "client.node_pool",
            Readers.matching("(?!all$)[\\w-]{1,128}", "a name of letters, digits, _ and -, other than \"all\""),
            "default");
    public static final Key<SortedMap<String, String>> META = texts("client.meta");
    public static final Key<SortedMap<String, String>> OPTIONS = texts("client.options");
    public static final Key<Boolean> DISABLE_REMOTE_EXEC = flag("client.disable_remote_exec");
    public static final Key<Duration> MAX_KILL_TIMEOUT = span("client.max_kill_timeout", Duration.ofSeconds(30));
    public static final Key<Boolean> STOP_TASKS_ON_EXIT = flag("client.stop_tasks_on_exit");
    public static final Key<Integer> CPU_TOTAL = key("client.cpu_total_compute", atLeast(0), 0);
    public static final Key<Integer> MEMORY_TOTAL = key("client.memory_total_mb", atLeast(0), 0);
    public static final Key<Integer> DISK_TOTAL = key("client.disk_total_mb", atLeast(0), 0);
    public static final Key<Integer> RESERVED_CPU = key("client.reserved.cpu", atLeast(0), 0);
    public static final Key<Optional<Integer>> RESERVED_MEMORY = optional("client.reserved.memory", atLeast(0));
    public static final Key<Integer> RESERVED_DISK = key("client.reserved.disk", atLeast(0), 0);
    public static final Key<String> RESERVED_PORTS = key("client.reserved.reserved_ports", Readers::portRanges, "");
    public static final Key<String> NETWORK_INTERFACE = key("client.network_interface", LABEL, "");
    public static final Key<Integer> MIN_DYNAMIC_PORT =
            key("client.min_dynamic_port", Readers::port, ClientSettings.Network.DEFAULT.minDynamicPort());
    public static final Key<Integer> MAX_DYNAMIC_PORT =
            key("client.max_dynamic_port", Readers::port, ClientSettings.Network.DEFAULT.maxDynamicPort());
    public static final Key<Duration> CLIENT_GC_INTERVAL =
            span("client.gc_interval", ClientSettings.Gc.DEFAULT.interval());
    public static final Key<Integer> GC_MAX_ALLOCS =
            key("client.gc_max_allocs", atLeast(0), ClientSettings.Gc.DEFAULT.maxAllocations());
    public static final Key<Double> GC_DISK =
            key("client.gc_disk_usage_threshold", Readers::percentage, ClientSettings.Gc.DEFAULT.diskThreshold());
    public static final Key<Double> GC_INODES =
            key("client.gc_inode_usage_threshold", Readers::percentage, ClientSettings.Gc.DEFAULT.inodeThreshold());
    public static final Key<Duration> ARTIFACT_HTTP_TIMEOUT =
            key("client.artifact.http_read_timeout", Readers::spanOrZero, ArtifactSettings.DEFAULT.httpTimeout());
    public static final Key<Long> ARTIFACT_HTTP_SIZE =
            key("client.artifact.http_max_size", Readers::size, ArtifactSettings.DEFAULT.httpMostBytes());
    public static final Key<Duration> ARTIFACT_GIT_TIMEOUT =
            key("client.artifact.git_timeout", Readers::spanOrZero, ArtifactSettings.DEFAULT.gitTimeout());
    public static final Key<Long> ARTIFACT_UNPACKED_SIZE = key(
            "client.artifact.decompression_size_limit", Readers::size, ArtifactSettings.DEFAULT.mostUnpackedBytes());
    public static final Key<Integer> ARTIFACT_UNPACKED_FILES = key(
            "client.artifact.decompression_file_count_limit", atLeast(0), ArtifactSettings.DEFAULT.mostUnpackedFiles());
    public static final Key<Boolean> ARTIFACT_UNINSPECTED = flag("client.artifact.disable_artifact_inspection");
    public static final Key<String> ARTIFACT_VARIABLES =
            key("client.artifact.set_environment_variables", Value::asString, "");
    public static final Key<List<String>> TEMPLATE_DENYLIST = key(
            "client.template.function_denylist",
            list -> list.asList().stream().map(Value::asString).toList(),
            List.of());
    public static final Key<Boolean> TEMPLATE_UNSANDBOXED = flag("client.template.disable_file_sandbox");
    public static final Key<Boolean> ACL = flag("acl.enabled");
    public static final Key<Duration> SHORTEST_TOKEN_TTL =
            span("acl.token_min_expiration_ttl", AclSettings.OFF.shortestTtl());
    public static final Key<Duration> LONGEST_TOKEN_TTL =
            span("acl.token_max_expiration_ttl", AclSettings.OFF.longestTtl());
    public static final Key<String> REPLICATION_TOKEN = key("acl.replication_token", Keys::token, "");
    public static final Key<String> DNS_TOKEN = key("acl.tokens.dns", Keys::token, "");
    public static final Key<String> AUTHORITATIVE_REGION = key("server.authoritative_region", LABEL, "");
    public static final Key<Duration> TOKEN_GC = span("server.acl_token_gc_threshold", GcPolicy.DEFAULT.tokens());
    public static final Key<String> OIDC_ISSUER =
            key("server.oidc_issuer", Readers.matching("(https?://[^\\s?#]+)?", "a URL without a query"), "");

    public static final Key<Boolean> RAW_EXEC = flag("plugin.raw_exec.config.enabled");

    public static final Key<Integer> CONNECTIONS_PER_CLIENT =
            key("limits.http_max_conns_per_client", atLeast(0), Limits.DEFAULT.connectionsPerClient());
    public static final Key<Integer> PARKED = key("limits.http_max_parked", atLeast(1), Limits.DEFAULT.parked());
    public static final Key<Boolean> ALLOCATION_METRICS = flag("telemetry.publish_allocation_metrics");

    public static final Key<Optional<Integer>> CONSUL_PORT = optional("ports.consul", Readers::portOrOff);
    public static final Key<Integer> DNS_PORT = key("ports.dns", Readers::portOrOff, Readers.OFF);
    public static final Key<String> CONSUL_ADDRESS = key("addresses.consul", Readers::host, "127.0.0.1");
    public static final Key<String> DNS_ADDRESS = key("addresses.dns", Readers::host, "127.0.0.1");
    public static final Key<Boolean> SCRIPT_CHECKS = key("enable_local_script_checks", Value::asBool, true);
    public static final Key<List<WatchSpec>> WATCHES = blocks("watches", Keys::watch);
    public static final Key<List<ServiceDefinition>> SERVICE = blocks("service", Keys::service);
    public static final Key<List<ServiceDefinition>> SERVICES = blocks("services", Keys::service);
    public static final Key<List<CheckDefinition>> CHECK = blocks("check", Keys::check);
    public static final Key<List<CheckDefinition>> CHECKS = blocks("checks", Keys::check);

    /** The three settings that place one listener. */
    public record Listening(Key<Optional<String>> address, Key<Integer> port, Key<Optional<Endpoint>> advertise) {}

    /** The settings that name other regions' servers. */
    public record Joins(
            Key<List<String>> retry, Key<List<String>> start, Key<Optional<Duration>> interval, Key<Integer> most) {}

    private Keys() {}

    static SortedMap<String, Key<?>> byPath() {
        RuntimeKeys.register();
        return Collections.unmodifiableSortedMap(BY_PATH);
    }

    private static Listening listening(String name, int port) {
        return new Listening(
                optional("addresses." + name, Readers::host),
                key("ports." + name, Readers::port, port),
                optional("advertise." + name, Readers::endpoint));
    }

    private static Joins joins(String block) {
        Function<Value, List<String>> texts =
                list -> list.asList().stream().map(Value::asString).toList();
        return new Joins(
                known(new Key<>(block + "retry_join", texts, List.of(), Key.Merge.APPEND)),
                known(new Key<>(block + "start_join", texts, List.of(), Key.Merge.APPEND)),
                optional(block + "retry_interval", Readers::span),
                key(block + "retry_max", atLeast(0), 0));
    }

    /** Only the servers' side understands filters, and a bad one must be refused before it reaches them. */
    private static WatchSpec watch(ConfigValue block) {
        WatchSpec watch = WatchDecoder.decode(block);
        if (watch.target() instanceof WatchTarget.Filtered filtered) {
            try {
                ConsulWatches.requireAnswerable(filtered);
            } catch (ApiException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        }
        return watch;
    }

    private static ServiceDefinition service(ConfigValue block) {
        return ServiceDecoder.decode(block, Author.CONFIGURATION);
    }

    private static CheckDefinition check(ConfigValue block) {
        return CheckDecoder.decode(block, Author.CONFIGURATION);
    }

    private static <T> Key<List<T>> blocks(String path, Function<ConfigValue, T> decoder) {
        return known(new Key<>(path, Readers.each(decoder), List.of(), Key.Merge.BLOCKS));
    }

    static Key<Boolean> flag(String path) {
        return key(path, Value::asBool, false);
    }

    static Key<Duration> span(String path, Duration fallback) {
        return key(path, Readers::span, fallback);
    }

    private static Key<List<Endpoint>> endpoints(String path) {
        return known(new Key<>(path, Readers::endpoints, List.of(), Key.Merge.APPEND));
    }

    static Key<SortedMap<String, String>> texts(String path) {
        return known(new Key<>(path, Readers::texts, Collections.emptySortedMap(), Key.Merge.BY_NAME));
    }

    static <T> Key<Optional<T>> optional(String path, Function<Value, T> reader) {
        return key(path, reader.andThen(Optional::of), Optional.empty());
    }

    static <T> Key<T> key(String path, Function<Value, T> reader, T fallback) {
        return known(new Key<>(path, reader, fallback, Key.Merge.REPLACE));
    }

    static <T> Key<T> known(Key<T> key) {
        BY_PATH.put(key.path(), key);
        return key;
    }

    private static String token(Value value) {
        return value.asString().strip();
    }
}
