package muster.client.discovery.run;

import static java.util.Objects.requireNonNullElse;

import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;

/** What the target of an {@link HttpCall} may be. */
public final class HttpSyntax {
    private static final int HIGHEST_PORT = 65_535;

    private HttpSyntax() {}

    /** A {@link URL}, since {@link URI} knows no host with an underscore, and containers are often named so. */
    public static URL url(String text) throws MalformedURLException {
        try {
            URI uri = new URI(new URI(text.replace(" ", "%20")).toASCIIString());
            URL url = String.valueOf(uri.getScheme()).matches("(?i)https?") ? uri.toURL() : null;
            if (url != null && !requireNonNullElse(url.getHost(), "").isEmpty() && url.getPort() <= HIGHEST_PORT) {
                return url;
            }
        } catch (URISyntaxException e) {
            throw new MalformedURLException("the URL is malformed: " + e.getReason());
        }
        throw new MalformedURLException("expected an http or https URL with a host");
    }
}
