package muster.http.region;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import muster.http.edge.ApiException;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ServerInfo;
import muster.protocol.control.UnavailableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one server knows of another region just now, and the connections that it has in use there. */
final class Neighbour {
    static final int MOST_IN_FLIGHT = 4096;

    private static final Logger LOG = LoggerFactory.getLogger(Neighbour.class);

    private final String region;
    private final Semaphore room = new Semaphore(MOST_IN_FLIGHT);
    private final Map<Line, ServerInfo> inUse = new ConcurrentHashMap<>();
    private final AtomicBoolean greeting = new AtomicBoolean();

    /** The server that answered last. Requests go to it, since only it is known to be listening. */
    private volatile @Nullable ServerInfo contact;

    private volatile List<ClusterStatus.Member> members = List.of();
    private volatile @Nullable String problem;

    Neighbour(String region) {
        this.region = region;
    }

    /** Null while the region answers, or has not been tried yet. */
    @Nullable
    String problem() {
        return problem;
    }

    boolean isAlive(ServerInfo server) {
        return problem == null && !members.contains(new ClusterStatus.Member(server, false));
    }

    /** The order in which to try the region's servers. Apart from the contact it is random, to spread the load. */
    List<ServerInfo> candidates(List<ServerInfo> servers) {
        List<ServerInfo> order = new ArrayList<>(servers);
        Collections.shuffle(order);
        ServerInfo first = contact;
        order.sort(Comparator.comparing((ServerInfo server) -> !server.equals(first))
                .thenComparing(server -> members.contains(new ClusterStatus.Member(server, false))));
        return order;
    }

    /** Whether the caller may greet the region. It must then report {@link #answered} or {@link #unreachable}. */
    boolean beginGreeting() {
        return greeting.compareAndSet(false, true);
    }

    void answered(ServerInfo server, Greeting answer) {
        if (problem != null) {
            LOG.info("region {} answers again", region);
        }
        // A server that is cut off from its own leader would refuse most of what it is sent.
        contact = answer.complete() ? server : null;
        members = answer.members();
        problem = null;
        greeting.set(false);
    }

    /** Ends what waits for a server that has fallen silent, so that it holds no memory here. */
    void silent(ServerInfo server, String why) {
        if (server.equals(contact)) {
            contact = null;
        }
        inUse.forEach((line, used) -> {
            if (used.equals(server)) {
                line.abort(why);
            }
        });
    }

    void unreachable(String why) {
        if (problem == null) {
            LOG.warn("region {} is out of reach: {}", region, why);
        }
        problem = why;
        inUse.keySet().forEach(line -> line.abort(why));
        greeting.set(false);
    }

    /** Takes a place among the requests in flight, and returns what gives it back. */
    Runnable admit() {
        String why = problem;
        if (why != null) {
            throw new UnavailableException("no path to region \"%s\": %s".formatted(region, why));
        }
        if (!room.tryAcquire()) {
            throw ApiException.overloaded("this server has its limit of %d requests in flight to region \"%s\""
                    .formatted(MOST_IN_FLIGHT, region));
        }
        return room::release;
    }

    int inFlight() {
        return MOST_IN_FLIGHT - room.availablePermits();
    }

    void using(Line line, ServerInfo server) {
        inUse.put(line, server);
        String why = problem;
        if (why != null) {
            line.abort(why);
        }
    }

    void done(Line line) {
        inUse.remove(line);
    }
}
