package muster.cli.api;

import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/**
 * How a command's connections are secured.
 *
 * @param checksHost whether the certificate must name the address's host. If not, {@code sockets} checks all there is.
 */
public record Https(SSLSocketFactory sockets, boolean checksHost) {
    void secure(HttpsURLConnection connection) {
        connection.setSSLSocketFactory(sockets);
        if (!checksHost) {
            connection.setHostnameVerifier((host, session) -> true);
        }
    }
}
