package muster.http.edge;

/**
 * What one port admits. Past any of these, a request is answered 429.
 *
 * @param connectionsPerClient from one address, or 0 for any number
 * @param parked blocking queries and streams, of all callers together
 */
public record Limits(int connectionsPerClient, int parked) {
    public static final Limits DEFAULT = new Limits(100, 12_000);

    /** Keeps room for ordinary requests while every place to park is taken. */
    private static final int SPARE_CONNECTIONS = 4_000;

    public Limits {
        if (connectionsPerClient < 0 || parked < 1) {
            throw new IllegalArgumentException(
                    "the limit on connections cannot be negative, and that on parked requests must be positive");
        }
    }

    public long connections() {
        return (long) parked + SPARE_CONNECTIONS;
    }
}
