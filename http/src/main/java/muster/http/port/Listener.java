package muster.http.port;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import muster.http.edge.RouteTable;
import muster.http.edge.Usage;
import muster.http.edge.WorkPool;
import muster.http.socket.Link;
import muster.http.socket.SocketServer;
import muster.protocol.tls.Handshake;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.stream.Materializer;
import org.jspecify.annotations.Nullable;

/** One listening port, with threads that no other port shares. Pekko HTTP speaks the protocol on each of its sockets. */
public final class Listener implements AutoCloseable {
    private static final Duration DRAIN = Duration.ofSeconds(2);

    private final ActorSystem system;
    private final WorkPool pool;
    private final WorkPool openers;
    private final Port port;
    private final AtomicInteger working = new AtomicInteger();
    private final Connection.Shared shared;
    private final SocketServer sockets;

    /** Throws {@link BindFailure} if the address cannot be had. */
    public Listener(Port port, InetSocketAddress address, @Nullable Handshake tls, RouteTable routes) {
        String name = port.name();
        if (address.isUnresolved()) {
            throw new BindFailure(name, address, "the host name is unknown");
        }
        this.port = port;
        Config config = ConfigFactory.parseResources(Listener.class, "/muster/http/edge.conf")
                .withFallback(ConfigFactory.defaultReferenceUnresolved())
                .resolve();
        system = ActorSystem.create(name, config);
        Materializer materializer = Materializer.matFromSystem(system);
        int cores = Runtime.getRuntime().availableProcessors();
        pool = new WorkPool(name + "-work", cores);
        openers = new WorkPool(name + "-open", cores);
        shared = new Connection.Shared(
                port.connections(),
                new Exchanges(routes, port, pool, materializer),
                Http.get(system).serverLayer(),
                materializer,
                openers,
                working,
                port.usage());
        try {
            sockets = new SocketServer(name, system, address, () -> tls == null ? null : tls.accepting(), this::accept);
        } catch (IOException e) {
            release();
            throw new BindFailure(name, address, String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT));
        }
    }

    public InetSocketAddress address() {
        return sockets.address();
    }

    private void accept(Link link) {
        String objection = port.connections().connect(link.client());
        if (objection == null) {
            link.observe(new Connection(link, shared));
        } else {
            port.traffic().count(429);
            Usage.Tab tab = port.usage().open(link.client());
            tab.routed("", "(connection)");
            tab.answered(429, false);
            TurnedAway.refuse(link, objection);
        }
    }

    /** Takes no more connections, gives requests that are being worked on a moment to end, and drops the rest. */
    @Override
    public void close() {
        sockets.stopAccepting();
        long deadline = System.nanoTime() + DRAIN.toNanos();
        try {
            while (working.get() > 0 && System.nanoTime() < deadline) {
                Thread.sleep(10);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        release();
        sockets.close();
    }

    private void release() {
        openers.close();
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
        pool.close();
    }
}
