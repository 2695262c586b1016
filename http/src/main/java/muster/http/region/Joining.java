package muster.http.region;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Body;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.edge.Timers;
import muster.http.edge.WorkPool;
import muster.http.json.Json;
import muster.http.port.BindFailure;
import muster.protocol.control.ServerInfo;
import muster.protocol.journal.Origin;
import muster.protocol.rpc.WireJson;
import muster.protocol.tls.Tls;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How regions first meet: {@code server join}, {@code retry_join}, and the greeting that answers them. */
public final class Joining implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Joining.class);
    private static final int MOST_ADDRESSES = 64;
    private static final Duration FIRST_RETRY = Duration.ofMillis(500);

    private final Federation federation;
    private final FederationSettings settings;
    private final Tls tls;
    private final Timers timers;
    private final WorkPool askers = new WorkPool("join", 8);
    private @Nullable Introductions introductions;

    public Joining(Federation federation, FederationSettings settings, Tls tls, Timers timers) {
        this.federation = federation;
        this.settings = settings;
        this.tls = tls;
        this.timers = timers;
    }

    /** To be called once the rpc port is open. Throws {@link BindFailure}. */
    public void start(ServerInfo self) {
        InetSocketAddress serf = settings.serf();
        introductions = serf == null ? null : new Introductions(serf, Dialler.Target.of(self));
        settings.retryJoin().forEach(address -> retry(address, 1));
    }

    /** The first retries come sooner than the interval, since regions often start together. */
    private void retry(String address, int attempt) {
        var unused = ask(address)
                .thenCompose(target -> target.region().equals(federation.ownRegion())
                        ? CompletableFuture.<Void>completedFuture(null)
                        : federation.join(target, Origin.of("federation")))
                .exceptionally(failure -> {
                    if (attempt == settings.retryMax()) {
                        LOG.error("gave up joining {} after {} tries: {}", address, attempt, Dialler.reason(failure));
                        return null;
                    }
                    if (attempt == 10) {
                        LOG.warn("cannot join {} yet, and will keep trying: {}", address, Dialler.reason(failure));
                    }
                    Duration early = FIRST_RETRY.multipliedBy(attempt);
                    boolean hasten = settings.retryMax() == 0 && early.compareTo(settings.retryInterval()) < 0;
                    timers.after(hasten ? early : settings.retryInterval(), () -> retry(address, attempt + 1));
                    return null;
                });
    }

    private CompletableFuture<Dialler.Target> ask(String address) {
        return askers.submit(() -> {
            try {
                return Introductions.ask(address);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Nomad's commands expect a 200 either way, with the failures in {@code error} if no address was joined. */
    public Route joinRoute() {
        return Route.put("/v1/agent/join", this::join).taking("address").needs(Rules.AGENT_WRITE);
    }

    private CompletionStage<Reply> join(Request request) {
        List<String> addresses = request.parameters().all("address");
        if (addresses.isEmpty() || addresses.size() > MOST_ADDRESSES) {
            throw ApiException.badRequest(
                    "name from 1 to %d serf ports to join, each as an address parameter".formatted(MOST_ADDRESSES));
        }
        List<CompletableFuture<String>> problems = addresses.stream()
                .map(address -> ask(address)
                        .thenCompose(target ->
                                federation.join(target, request.caller().origin()))
                        .handle((done, failure) -> failure == null
                                ? ""
                                : "cannot join %s: %s".formatted(address, Dialler.reason(failure))))
                .toList();
        return CompletableFuture.allOf(problems.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> {
                    List<String> failed = problems.stream()
                            .map(CompletableFuture::join)
                            .filter(problem -> !problem.isEmpty())
                            .toList();
                    boolean none = failed.size() == addresses.size();
                    return Reply.json(Json.object()
                            .put("num_joined", addresses.size() - failed.size())
                            .put("error", none ? String.join("; ", failed) : "")
                            .put("warning", none ? "" : String.join("; ", failed)));
                });
    }

    /** For the rpc port. */
    public Route greetingRoute() {
        return Route.put(Greeting.PATH, request -> {
                    Greeting theirs;
                    try {
                        theirs = Greeting.read(request.body());
                    } catch (IllegalArgumentException e) {
                        throw ApiException.badRequest(String.valueOf(e.getMessage()));
                    }
                    if (theirs.region().equals(federation.ownRegion())
                            || !tls.isServerOf(theirs.region(), request.certificate())) {
                        throw new ApiException(
                                403,
                                "only a server of region \"%s\" may speak for it, and only to another"
                                        .formatted(theirs.region()));
                    }
                    return federation
                            .greeted(theirs)
                            .thenApply(noted -> Reply.json(Body.owning(WireJson.PLAIN.write(federation.greeting()))));
                })
                .needs(Rule.OPEN);
    }

    @Override
    public void close() {
        askers.close();
        if (introductions != null) {
            introductions.close();
        }
    }
}
