package muster.protocol.rpc;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The opening of a websocket, as in RFC 6455. */
public final class WebSocketHandshake {
    public static final String PROTOCOL = "websocket";
    public static final String KEY_HEADER = "Sec-WebSocket-Key";
    public static final String ACCEPT_HEADER = "Sec-WebSocket-Accept";
    public static final String VERSION_HEADER = "Sec-WebSocket-Version";
    public static final String VERSION = "13";

    private static final String GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

    /** Why a request may not open a websocket. */
    public record Objection(int status, String message) {}

    private WebSocketHandshake() {}

    /**
     * Null if the request may open one.
     *
     * @param header gives a header's value, or the empty string
     */
    public static @Nullable Objection check(UnaryOperator<String> header) {
        if (!header.apply("Upgrade").equalsIgnoreCase(PROTOCOL)
                || header.apply(KEY_HEADER).isEmpty()
                || !header.apply(VERSION_HEADER).equals(VERSION)) {
            return new Objection(400, "this route takes only a websocket, of version " + VERSION);
        }
        // Browsers let any page open a websocket to any host, so the host must turn strangers' pages away itself.
        String origin = header.apply("Origin");
        if (!origin.isEmpty() && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(header.apply("Host"))) {
            return new Objection(403, "a page of another origin may not open this websocket");
        }
        return null;
    }

    /** The answer to a key. */
    public static String accept(String key) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-1").digest((key + GUID).getBytes(StandardCharsets.US_ASCII));
            return Base64.getEncoder().encodeToString(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-1", e);
        }
    }
}
