package muster.http.region;

import muster.protocol.control.ServerInfo;
import org.jspecify.annotations.Nullable;

/** Thrown by a handler of the API, before it has changed anything, to have another region or server answer instead. */
public final class Elsewhere extends RuntimeException {
    private final String region;
    private final transient @Nullable ServerInfo server;

    public Elsewhere(String region) {
        this(region, null);
    }

    /** Names one server of this region. */
    public Elsewhere(ServerInfo server) {
        this(server.region(), server);
    }

    private Elsewhere(String region, @Nullable ServerInfo server) {
        super(region, null, false, false);
        this.region = region;
        this.server = server;
    }

    String region() {
        return region;
    }

    @Nullable
    ServerInfo server() {
        return server;
    }
}
