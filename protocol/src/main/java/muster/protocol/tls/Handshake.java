package muster.protocol.tls;

import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** How one kind of connection is secured. Each new connection uses the credentials of that moment. */
public final class Handshake {
    private record Made(Credentials from, SSLContext context) {}

    private final Supplier<Credentials> credentials;
    private final PeerName expected;
    private final boolean mutual;
    private final TlsPolicy policy;
    private @Nullable Made made;

    Handshake(Supplier<Credentials> credentials, PeerName expected, boolean mutual, TlsPolicy policy) {
        this.credentials = credentials;
        this.expected = expected;
        this.mutual = mutual;
        this.policy = policy;
    }

    /** The present context, for one connection. */
    public synchronized SSLContext context() {
        Credentials now = credentials.get();
        if (made == null || !made.from().equals(now)) {
            made = new Made(now, now.context(expected));
        }
        return made.context();
    }

    /** What every socket and engine must be given, at either end. */
    public SSLParameters parameters() {
        SSLParameters parameters = new SSLParameters(
                policy.cipherSuites().isEmpty() ? null : policy.cipherSuites().toArray(String[]::new),
                policy.protocols().toArray(String[]::new));
        parameters.setNeedClientAuth(mutual);
        parameters.setUseCipherSuitesOrder(true);
        return parameters;
    }

    public SSLEngine accepting() {
        return engine(false);
    }

    public SSLEngine dialling() {
        return engine(true);
    }

    private SSLEngine engine(boolean dials) {
        SSLEngine engine = context().createSSLEngine();
        engine.setUseClientMode(dials);
        engine.setSSLParameters(parameters());
        return engine;
    }
}
