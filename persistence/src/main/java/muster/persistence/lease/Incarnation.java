package muster.persistence.lease;

/**
 * One run of one server's actor system.
 *
 * @param uid new at every start, as Pekko draws it
 */
public record Incarnation(String host, int port, long uid) {
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
