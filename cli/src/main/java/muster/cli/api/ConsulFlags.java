package muster.cli.api;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command reaches an agent's Consul port. Consul's environment variables win over Nomad's. */
public final class ConsulFlags {
    private static final String DEFAULT_ADDRESS = "127.0.0.1:8500";
    private static final Map<String, String> NOMAD_NAMES = Map.of(
            "CONSUL_HTTP_TOKEN", "NOMAD_TOKEN",
            "CONSUL_CACERT", "NOMAD_CACERT",
            "CONSUL_CAPATH", "NOMAD_CAPATH",
            "CONSUL_CLIENT_CERT", "NOMAD_CLIENT_CERT",
            "CONSUL_CLIENT_KEY", "NOMAD_CLIENT_KEY",
            "CONSUL_TLS_SERVER_NAME", "NOMAD_TLS_SERVER_NAME");

    @Option(
            names = {"-http-addr", "-consul-address"},
            paramLabel = "URL",
            description = "The agent's Consul port. Default: CONSUL_HTTP_ADDR, or " + DEFAULT_ADDRESS + ".")
    @Nullable
    String address;

    @Option(
            names = "-token-file",
            paramLabel = "FILE",
            description = "Holds the token. Default: CONSUL_HTTP_TOKEN_FILE.")
    @Nullable
    String tokenFile;

    @Option(names = "-datacenter", paramLabel = "NAME", description = "Fail unless the agent is in this datacenter.")
    String datacenter = "";

    @Option(names = "-stale", description = "Take what any server has, even with no leader.")
    boolean stale;

    Api connect(Terminal terminal, @Nullable String token, TlsFlags tls) {
        Terminal translated = terminal.with(asNomads(terminal));
        String given = ApiFlags.chosen(address, terminal, "CONSUL_HTTP_ADDR").orElse(DEFAULT_ADDRESS);
        boolean secure = says(terminal, "CONSUL_HTTP_SSL", "1|t|true");
        String base = ApiFlags.base(secure && !given.contains("://") ? "https://" + given : given);
        String secret = Optional.ofNullable(token)
                .or(() -> ApiFlags.chosen(tokenFile, terminal, "CONSUL_HTTP_TOKEN_FILE")
                        .map(file -> InputFiles.source(file, terminal).text()))
                .or(() -> translated.variable("NOMAD_TOKEN"))
                .orElse("");
        Https https = base.startsWith("https:") ? tls.load(translated) : null;
        return new Api(base, ApiFlags.checkedToken(secret.strip()), https, "-http-addr or CONSUL_HTTP_ADDR")
                .with("dc", datacenter)
                .with("stale", stale ? "true" : "");
    }

    private static Map<String, String> asNomads(Terminal terminal) {
        Map<String, String> environment = new HashMap<>(terminal.environment());
        NOMAD_NAMES.forEach(
                (consuls, nomads) -> terminal.variable(consuls).ifPresent(value -> environment.put(nomads, value)));
        if (says(terminal, "CONSUL_HTTP_SSL_VERIFY", "0|f|false")) {
            environment.put("NOMAD_SKIP_VERIFY", "true");
        }
        return environment;
    }

    private static boolean says(Terminal terminal, String variable, String spellings) {
        return terminal.variable(variable).orElse("").matches("(?i)" + spellings);
    }
}
