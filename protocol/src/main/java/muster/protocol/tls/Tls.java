package muster.protocol.tls;

import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An agent's TLS: a fixed policy, and credentials that a reload replaces. A null handshake means a plain connection. */
public final class Tls {
    public static final Tls OFF = new Tls(
            new TlsPolicy("", false, false, false, false, false, TlsPolicy.PROTOCOLS, List.of()),
            new Credentials(List.of(), List.of(), null));

    private static final int MOST_REGIONS = 256;

    private final TlsPolicy policy;
    private final Map<String, Handshake> toServers = new ConcurrentHashMap<>();
    private final Handshake api;
    private final Handshake rpc;
    private final Handshake remoting;
    private volatile Credentials credentials;

    public Tls(TlsPolicy policy, Credentials credentials) {
        this.policy = policy;
        this.credentials = credentials;
        api = new Handshake(this::credentials, PeerName.ANY, policy.verifyHttpsClient(), policy);
        rpc = mutual(PeerName.client(policy.region())
                .or(PeerName.server(policy.region()))
                .or(PeerName.ANY_SERVER));
        remoting = mutual(PeerName.server(policy.region()));
    }

    public TlsPolicy policy() {
        return policy;
    }

    public Credentials credentials() {
        return credentials;
    }

    public boolean isOn() {
        return policy.http() || policy.consul() || policy.rpc();
    }

    /** Open connections keep what they began with. */
    public void renew(Credentials renewed) {
        credentials = renewed;
    }

    public @Nullable Handshake http() {
        return policy.http() ? api : null;
    }

    public @Nullable Handshake consul() {
        return policy.consul() ? api : null;
    }

    /** A server's rpc port, which admits its region's clients and the servers of any region. */
    public @Nullable Handshake rpc() {
        return policy.rpc() ? rpc : null;
    }

    /** Both ends of a connection between the servers of one region. */
    public @Nullable Handshake remoting() {
        return policy.rpc() ? remoting : null;
    }

    /** For dialling the rpc port of a server of that region. */
    public @Nullable Handshake toServer(String region) {
        if (toServers.size() > MOST_REGIONS) {
            toServers.clear();
        }
        return policy.rpc() ? toServers.computeIfAbsent(region, named -> mutual(PeerName.server(named))) : null;
    }

    public @Nullable Handshake toOwnServers() {
        return toServer(policy.region());
    }

    /** Whether a peer on the rpc port may speak for the servers of a region. */
    public boolean isServerOf(String region, @Nullable X509Certificate peer) {
        return !policy.rpc()
                || !policy.verifyNames()
                || (peer != null && PeerName.server(region).fits(peer));
    }

    /** When this agent's certificate ends, if it uses one. */
    public Optional<Instant> expiry() {
        return credentials.chain().stream().map(Tls::endOf).min(Comparator.naturalOrder());
    }

    /** When the last of the authorities that it trusts ends. */
    public Optional<Instant> authorityExpiry() {
        return credentials.authorities().stream().map(Tls::endOf).max(Comparator.naturalOrder());
    }

    /** Why agents that are set up like this one would refuse it, if they would. */
    public Optional<String> defect(boolean server, Instant now) {
        Credentials own = credentials;
        if (own.chain().isEmpty()) {
            return Optional.empty();
        }
        X509Certificate certificate = own.chain().get(0);
        try {
            certificate.checkValidity(Date.from(now));
        } catch (CertificateException e) {
            return Optional.of("the certificate is valid only from %s to %s"
                    .formatted(certificate.getNotBefore().toInstant(), endOf(certificate)));
        }
        if (!policy.rpc()) {
            return Optional.empty();
        }
        try {
            X509Certificate[] chain = own.chain().toArray(X509Certificate[]::new);
            own.trust().checkClientTrusted(chain, certificate.getPublicKey().getAlgorithm());
            if (server) {
                own.trust().checkServerTrusted(chain, "UNKNOWN");
            }
        } catch (CertificateException e) {
            return Optional.of("the authority in ca_file does not vouch for the certificate: " + e.getMessage());
        }
        PeerName needed = server
                ? PeerName.server(policy.region())
                : PeerName.client(policy.region()).or(PeerName.server(policy.region()));
        return !policy.verifyNames() || needed.fits(certificate)
                ? Optional.empty()
                : Optional.of("the certificate is for %s, not for %s"
                        .formatted(PeerName.namesOf(certificate), needed.description()));
    }

    private static Instant endOf(X509Certificate certificate) {
        return certificate.getNotAfter().toInstant();
    }

    private Handshake mutual(PeerName expected) {
        return new Handshake(this::credentials, policy.verifyNames() ? expected : PeerName.ANY, true, policy);
    }
}
