package muster.client.discovery.run;

import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;

/** What the target of an {@link HttpCall} may be. */
public final class HttpSyntax {
    private static final int HIGHEST_PORT = 65_535;

    private HttpSyntax() {}

    public static URI url(String text) throws MalformedURLException {
        try {
            URI uri = new URI(new URI(text).toASCIIString());
            if (uri.getHost() != null
                    && uri.getPort() <= HIGHEST_PORT
                    && String.valueOf(uri.getScheme()).matches("(?i)https?")) {
                return uri;
            }
        } catch (URISyntaxException e) {
            throw new MalformedURLException("the URL is malformed: " + e.getReason());
        }
        throw new MalformedURLException("expected an http or https URL with a host");
    }
}
