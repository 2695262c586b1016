package muster.client.discovery.run;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import javax.net.ssl.*;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import muster.protocol.tls.AnyCertificate;

/**
 * How a probe or a handler treats its peer's certificate. Authorities are those of the JVM's trust store.
 *
 * @param serverName to ask for and expect in place of the host's, or empty
 */
public record Tls(String serverName, boolean skipVerify) {
    /** Closing {@code plain} ends the result too. */
    public Socket over(Socket plain, String host) throws IOException {
        SSLSocket secure = (SSLSocket)
                factory().createSocket(plain, serverName.isEmpty() ? host : serverName, plain.getPort(), true);
        if (!skipVerify) {
            SSLParameters parameters = secure.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secure.setSSLParameters(parameters);
        }
        secure.startHandshake();
        return secure;
    }

    private SSLSocketFactory factory() throws IOException {
        try {
            if (!skipVerify) {
                return SSLContext.getDefault().getSocketFactory();
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {new AnyCertificate()}, null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new IOException("TLS is not available: " + e.getMessage(), e);
        }
    }
}
