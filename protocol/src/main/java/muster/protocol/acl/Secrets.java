package muster.protocol.acl;

import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Finds the token in a request. Every port takes it in the same places. */
public final class Secrets {
    private static final String BEARER = "Bearer ";

    private Secrets() {}

    /**
     * The secret, or the empty string.
     *
     * @param header gives a header's value, or the empty string
     * @param parameter gives the value of {@code ?token=}, which Consul's older clients send
     */
    public static String in(UnaryOperator<String> header, Supplier<String> parameter) {
        String secret = header.apply("X-Nomad-Token");
        secret = secret.isEmpty() ? header.apply("X-Consul-Token") : secret;
        if (!secret.isEmpty()) {
            return secret.strip();
        }
        String authorization = header.apply("Authorization");
        return authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? authorization.substring(BEARER.length()).strip()
                : parameter.get();
    }
}
