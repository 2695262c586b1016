package muster.http.edge;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import muster.protocol.tls.Handshake;
import org.apache.pekko.NotUsed;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.http.javadsl.ConnectionContext;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.IncomingConnection;
import org.apache.pekko.http.javadsl.ServerBinding;
import org.apache.pekko.http.javadsl.ServerBuilder;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.headers.Connection;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.Sink;
import org.jspecify.annotations.Nullable;

/**
 * One listening port, with threads that no other port shares. Each connection is handled by a flow of its own, since
 * only that learns when a caller leaves.
 */
public final class Listener implements AutoCloseable {
    private static final Duration REFUSED_CONNECTION_LIFE = Duration.ofSeconds(5);
    private static final Duration DRAIN = Duration.ofSeconds(2);

    private final ActorSystem system;
    private final Materializer materializer;
    private final WorkPool pool;
    private final Port port;
    private final Exchanges exchanges;
    private final AtomicInteger working = new AtomicInteger();
    private final ServerBinding binding;

    /** Throws {@link BindFailure} if the address cannot be had. */
    public Listener(Port port, InetSocketAddress address, @Nullable Handshake tls, RouteTable routes) {
        String name = port.name();
        probe(name, address);
        this.port = port;
        Config config = ConfigFactory.parseResources(Listener.class, "/muster/http/edge.conf")
                .withFallback(ConfigFactory.defaultReferenceUnresolved())
                .resolve();
        system = ActorSystem.create(name, config);
        materializer = Materializer.matFromSystem(system);
        pool = new WorkPool(name + "-work", Runtime.getRuntime().availableProcessors());
        exchanges = new Exchanges(routes, port, pool, materializer);
        ServerBuilder plain = Http.get(system).newServerAt(address.getHostString(), address.getPort());
        try {
            binding = (tls == null ? plain : plain.enableHttps(ConnectionContext.httpsServer(tls::accepting)))
                    .connectionSource()
                    .to(Sink.foreach(this::accept))
                    .run(materializer)
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException e) {
            release();
            throw new BindFailure(
                    name, address, String.valueOf(ApiException.causeOf(e).getMessage()));
        }
    }

    /** Pekko would log the failure as well as report it, and the operator is owed one line. */
    private static void probe(String name, InetSocketAddress address) {
        if (address.isUnresolved()) {
            throw new BindFailure(name, address, "the host name is unknown");
        }
        try (ServerSocketChannel channel = ServerSocketChannel.open()) {
            channel.bind(address);
        } catch (IOException e) {
            throw new BindFailure(name, address, String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT));
        }
    }

    public InetSocketAddress address() {
        return binding.localAddress();
    }

    private void accept(IncomingConnection connection) {
        InetAddress client = connection.remoteAddress().getAddress();
        String objection = port.connections().connect(client);
        connection.handleWith(objection == null ? serving(client) : refusing(objection), materializer);
    }

    private Flow<HttpRequest, HttpResponse, NotUsed> serving(InetAddress client) {
        // A connection carries one request at a time, so it need only remember the latest.
        AtomicReference<@Nullable Lifetime> latest = new AtomicReference<>();
        return Flow.of(HttpRequest.class)
                .map(request -> new Arrival(request, begin(latest)))
                .watchTermination((notUsed, gone) -> {
                    gone.whenComplete((done, failure) -> {
                        port.connections().disconnect(client);
                        end(latest.get());
                    });
                    return notUsed;
                })
                .mapAsync(1, arrival -> exchanges.answer(arrival.request(), arrival.lifetime()));
    }

    private record Arrival(HttpRequest request, Lifetime lifetime) {}

    private Lifetime begin(AtomicReference<@Nullable Lifetime> latest) {
        Lifetime lifetime = new Lifetime(working);
        end(latest.getAndSet(lifetime));
        return lifetime;
    }

    private static void end(@Nullable Lifetime lifetime) {
        if (lifetime != null) {
            lifetime.end();
        }
    }

    private Flow<HttpRequest, HttpResponse, NotUsed> refusing(String objection) {
        port.traffic().count(429);
        HttpResponse refusal = Exchanges.response(
                        Reply.refusal(ApiException.overloaded(objection)),
                        Body.utf8(objection).bytes())
                .addHeader(Connection.create("close"));
        return Flow.of(HttpRequest.class).takeWithin(REFUSED_CONNECTION_LIFE).map(request -> refusal);
    }

    /** Takes no more connections, gives requests that are being worked on a moment to end, and drops the rest. */
    @Override
    public void close() {
        binding.unbind().toCompletableFuture().join();
        long deadline = System.nanoTime() + DRAIN.toNanos();
        try {
            while (working.get() > 0 && System.nanoTime() < deadline) {
                Thread.sleep(10);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        release();
    }

    private void release() {
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
        pool.close();
    }
}
