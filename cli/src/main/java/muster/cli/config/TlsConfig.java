package muster.cli.config;

import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import muster.cli.terminal.CommandFailure;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import muster.persistence.cassandra.PemFiles;
import muster.protocol.tls.Tls;
import muster.protocol.tls.TlsPolicy;

/** Turns the {@code tls} block into an agent's TLS, and says what is unsafe about the ports that it leaves open. */
final class TlsConfig {
    /** Not a matter of choice in TLS 1.3, as in Nomad. */
    private static final List<String> TLS13_SUITES =
            List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

    private TlsConfig() {}

    /** Reads the files. */
    static Tls load(Configuration values, DiscoveryPorts discovery) {
        boolean consulIsRemote = discovery
                .consul()
                .filter(address -> !address.getAddress().isLoopbackAddress())
                .isPresent();
        TlsPolicy policy = new TlsPolicy(
                values.get(Keys.REGION),
                values.get(Keys.TLS_HTTP),
                values.get(Keys.TLS_CONSUL).orElse(values.get(Keys.TLS_HTTP) && consulIsRemote),
                values.get(Keys.TLS_RPC),
                values.get(Keys.VERIFY_SERVER_HOSTNAME),
                values.get(Keys.VERIFY_HTTPS_CLIENT),
                values.get(Keys.TLS_MIN_VERSION).equals("tls13") ? List.of("TLSv1.3") : TlsPolicy.PROTOCOLS,
                values.get(Keys.TLS_CIPHER_SUITES));
        if (!policy.http() && !policy.consul() && !policy.rpc()) {
            return Tls.OFF;
        }
        Path authority = policy.rpc() || policy.verifyHttpsClient()
                ? needed(values, Keys.TLS_CA)
                : values.get(Keys.TLS_CA).orElse(null);
        try {
            return new Tls(
                    policy,
                    PemFiles.credentials(authority, needed(values, Keys.TLS_CERT), needed(values, Keys.TLS_KEY)));
        } catch (IllegalArgumentException e) {
            throw new CommandFailure("tls: " + e.getMessage(), e);
        }
    }

    static List<String> warnings(AgentConfig config) {
        List<String> warnings = new ArrayList<>();
        TlsPolicy policy = config.tls().policy();
        config.tls().defect(config.isServer(), Instant.now()).ifPresent(defect -> warnings.add("tls: " + defect));
        if (policy.rpc() && !policy.verifyNames()) {
            warnings.add(
                    "tls.verify_server_hostname is off, so any certificate of the authority can pass for a server's");
        }
        if (!config.tls().isOn() && !config.values().givenIn("tls").isEmpty()) {
            warnings.add("the tls block has no effect, since neither tls.http nor tls.rpc is true");
        }
        if (config.get(Keys.TLS_MIN_VERSION).matches("tls1[01]")) {
            warnings.add("tls.tls_min_version has no effect: nothing older than TLS 1.2 is accepted");
        }
        return warnings;
    }

    /** Go's names, which are the JDK's but for the ending of ChaCha20's. */
    static List<String> cipherSuites(Value value) {
        List<String> supported;
        try {
            supported =
                    List.of(SSLContext.getDefault().getSupportedSSLParameters().getCipherSuites());
        } catch (NoSuchAlgorithmException e) {
            throw new ValueException("this JVM has no TLS: " + e.getMessage());
        }
        List<String> suites = new ArrayList<>(TLS13_SUITES);
        for (String written : value.asString().split(",", -1)) {
            String name = written.strip().replaceFirst("POLY1305$", "POLY1305_SHA256");
            if (!supported.contains(name)) {
                throw new ValueException(
                        "\"%s\" is not a cipher suite that this JVM offers".formatted(written.strip()));
            }
            suites.add(name);
        }
        return suites.stream().distinct().toList();
    }

    private static Path needed(Configuration values, Key<Optional<Path>> key) {
        return values.get(key)
                .orElseThrow(() -> new CommandFailure("TLS is on, but %s is not set".formatted(key.path())));
    }
}
