package muster.cli.config;

import static muster.cli.config.Keys.flag;
import static muster.cli.config.Keys.key;
import static muster.cli.config.Keys.span;
import static muster.cli.config.Keys.texts;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import muster.client.driver.docker.DockerSettings;
import muster.client.driver.docker.image.ImageName;
import muster.client.driver.docker.image.Logins;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** The block {@code plugin "docker" { config { } }}. */
final class DockerKeys {
    private static final String BLOCK = "plugin.docker.config.";
    private static final String UNIX = "unix://";
    private static final DockerSettings USUAL = DockerSettings.DEFAULT;

    private static final Key<Optional<String>> ENDPOINT = Keys.optional(
            BLOCK + "endpoint",
            Readers.matching("unix:///[^\\x00]+", "a local socket, such as \"unix:///var/run/docker.sock\""));
    private static final Key<Boolean> PRIVILEGED = flag(BLOCK + "allow_privileged");
    private static final Key<Boolean> VOLUMES = flag(BLOCK + "volumes.enabled");
    private static final Key<String> SELINUX_LABEL =
            key(BLOCK + "volumes.selinuxlabel", Readers.matching("[zZ]?", "z or Z"), "");
    private static final Key<List<String>> CAPABILITIES = key(
            BLOCK + "allow_caps", RuntimeKeys::capabilities, USUAL.allowances().capabilities());
    private static final Key<List<String>> RUNTIMES =
            RuntimeKeys.list(BLOCK + "allow_runtimes", USUAL.allowances().runtimes());
    private static final Key<Integer> PIDS_LIMIT = key(BLOCK + "pids_limit", Readers.atLeast(0), 0);
    private static final Key<String> AUTH_FILE =
            key(BLOCK + "auth.config", value -> Readers.path(value).toString(), "");
    private static final Key<String> AUTH_HELPER = key(
            BLOCK + "auth.helper",
            Readers.matching("[\\w.-]*", "what follows docker-credential- in a program's name"),
            "");
    private static final Key<Duration> PULL_TIMEOUT =
            span(BLOCK + "image_pull_timeout", USUAL.pulls().timeout());
    private static final Key<Duration> PULL_SILENCE =
            span(BLOCK + "pull_activity_timeout", USUAL.pulls().longestSilence());
    private static final Key<Boolean> GC_CONTAINER = key(BLOCK + "gc.container", Value::asBool, true);
    private static final Key<Boolean> GC_IMAGE = key(BLOCK + "gc.image", Value::asBool, true);
    private static final Key<Duration> GC_IMAGE_DELAY =
            span(BLOCK + "gc.image_delay", USUAL.cleanup().imageDelay());
    private static final Key<Boolean> GC_STRAYS = key(BLOCK + "gc.dangling_containers.enabled", Value::asBool, true);
    private static final Key<Boolean> GC_DRY_RUN = flag(BLOCK + "gc.dangling_containers.dry_run");
    private static final Key<Duration> GC_STRAY_PERIOD =
            span(BLOCK + "gc.dangling_containers.period", USUAL.cleanup().strayPeriod());
    private static final Key<Boolean> NO_LOGS = flag(BLOCK + "disable_log_collection");
    private static final Key<String> LOG_TYPE = key(BLOCK + "logging.type", Value::asString, "");
    private static final Key<SortedMap<String, String>> LOG_OPTIONS = texts(BLOCK + "logging.config");
    private static final Key<List<String>> EXTRA_LABELS = RuntimeKeys.list(BLOCK + "extra_labels", List.of());
    private static final Key<String> INFRA_IMAGE = key(BLOCK + "infra_image", DockerKeys::image, "");

    private DockerKeys() {}

    /** Makes these keys known, as using any of them does. */
    static void register() {}

    private static String image(Value value) {
        try {
            return ImageName.parse(value.asString()).toString();
        } catch (IllegalArgumentException e) {
            throw new ValueException(e.getMessage() + ".");
        }
    }

    static DockerSettings settings(AgentConfig config) {
        return new DockerSettings(
                config.get(ENDPOINT)
                        .or(() -> Optional.ofNullable(System.getenv("DOCKER_HOST"))
                                .filter(host -> host.startsWith(UNIX)))
                        .map(endpoint -> List.of(endpoint.substring(UNIX.length())))
                        .orElse(USUAL.sockets()),
                new DockerSettings.Allowances(
                        config.get(PRIVILEGED),
                        config.get(VOLUMES),
                        config.get(SELINUX_LABEL),
                        config.get(CAPABILITIES),
                        config.get(RUNTIMES),
                        config.get(PIDS_LIMIT)),
                new DockerSettings.Pulls(
                        new Logins(config.get(AUTH_FILE), config.get(AUTH_HELPER)),
                        config.get(PULL_TIMEOUT),
                        config.get(PULL_SILENCE)),
                new DockerSettings.Cleanup(
                        config.get(GC_CONTAINER),
                        config.get(GC_IMAGE),
                        config.get(GC_IMAGE_DELAY),
                        config.get(GC_STRAYS) && !config.get(GC_DRY_RUN),
                        config.get(GC_STRAY_PERIOD)),
                new DockerSettings.Logging(!config.get(NO_LOGS), config.get(LOG_TYPE), config.get(LOG_OPTIONS)),
                config.get(EXTRA_LABELS),
                config.get(INFRA_IMAGE));
    }
}
