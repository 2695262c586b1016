package muster.protocol.tls;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Whom one end of a connection trusts, and what it shows of itself.
 *
 * @param authorities with none, the JVM's own are trusted
 * @param chain its own certificate first; empty if it shows none
 */
public record Credentials(
        List<X509Certificate> authorities,
        List<X509Certificate> chain,
        @Nullable PrivateKey key) {
    private static final char[] NO_PASSWORD = {};
    private static final int REMEMBERED_SESSIONS = 512;

    static {
        // Some JDK 17s share ticket keys among all contexts, so a ticket from one port would skip another's check of
        // names.
        System.setProperty("jdk.tls.server.enableSessionTicketExtension", "false");
    }

    /** Throws {@link IllegalArgumentException} if a text is malformed, or the key is not the certificate's. */
    public static Credentials read(@Nullable Pem authorities, @Nullable Pem certificate, @Nullable Pem key) {
        List<X509Certificate> trusted = authorities == null ? List.of() : authorities.certificates();
        if (certificate == null || key == null) {
            return new Credentials(trusted, List.of(), null);
        }
        List<X509Certificate> chain = certificate.certificates();
        return new Credentials(trusted, chain, key.keyOf(chain.get(0), certificate.source()));
    }

    /** A context that accepts the peers whom the authorities vouch for and who also fit the expectation. */
    public SSLContext context(PeerName expected) {
        return context(new NameCheck(trust(), expected));
    }

    public SSLContext context(X509TrustManager trust) {
        try {
            KeyStore own = emptyStore();
            if (key != null) {
                own.setKeyEntry("own", key, NO_PASSWORD, chain.toArray(X509Certificate[]::new));
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
            keys.init(own, NO_PASSWORD);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), new TrustManager[] {trust}, null);
            context.getServerSessionContext().setSessionCacheSize(REMEMBERED_SESSIONS);
            context.getClientSessionContext().setSessionCacheSize(REMEMBERED_SESSIONS);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException("the certificate and its key cannot be used: " + e.getMessage(), e);
        }
    }

    X509TrustManager trust() {
        try {
            KeyStore trusted = emptyStore();
            for (X509Certificate authority : authorities) {
                trusted.setCertificateEntry("authority-" + trusted.size(), authority);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(authorities.isEmpty() ? null : trusted);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException("the authority's certificates cannot be used: " + e.getMessage(), e);
        }
    }

    /** Never leaves memory. JKS is the kind that spends no time on deriving a key from the password. */
    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    /** Keeps the key out of messages. */
    @Override
    public String toString() {
        return chain.isEmpty()
                ? "no certificate"
                : chain.get(0).getSubjectX500Principal().getName();
    }

    private record NameCheck(X509TrustManager authorities, PeerName expected) implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            authorities.checkClientTrusted(chain, type);
            check(chain[0]);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            authorities.checkServerTrusted(chain, type);
            check(chain[0]);
        }

        private void check(X509Certificate peer) throws CertificateException {
            if (!expected.fits(peer)) {
                throw new CertificateException("the peer's certificate is for %s, not for %s"
                        .formatted(PeerName.namesOf(peer), expected.description()));
            }
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return authorities.getAcceptedIssuers();
        }
    }
}
