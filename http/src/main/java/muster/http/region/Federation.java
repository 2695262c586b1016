package muster.http.region;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.edge.Timers;
import muster.http.metrics.Meters;
import muster.http.nomad.Writes;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.ServerInfo;
import muster.protocol.control.UnavailableException;
import muster.protocol.entity.Outcome;
import muster.protocol.journal.Origin;
import muster.protocol.rpc.WireJson;
import muster.protocol.settings.SettingsCommand;
import muster.protocol.tls.Tls;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This server's ties to other regions. The journal holds which servers they have, so a join outlives every server that
 * took part in it. Whether they answer is each server's own knowledge, renewed by a greeting every two seconds.
 */
public final class Federation implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Federation.class);
    private static final Duration ROUND = Duration.ofSeconds(2);
    private static final Duration GREETING_PATIENCE = Duration.ofSeconds(6);

    /** Longer than the longest blocking query. */
    private static final Duration READ_PATIENCE = Duration.ofMinutes(11);

    private static final Origin ORIGIN = Origin.of("federation");

    /** A connection to one of a region's servers, and what gives it back. */
    record Loan(Dialler.Target target, Line line, Runnable release) {}

    private final ControlPlane control;
    private final Dialler dialler;
    private final Timers timers;
    private final Map<String, Neighbour> neighbours = new ConcurrentHashMap<>();

    public Federation(ControlPlane control, Tls tls, Timers timers) {
        this.control = control;
        this.timers = timers;
        dialler = new Dialler(tls);
        timers.after(Duration.ZERO, this::greetAll);
    }

    public String ownRegion() {
        return control.status().self().region();
    }

    private Map<String, List<ServerInfo>> known() {
        return control.view().settings().regions();
    }

    private Neighbour neighbour(String region) {
        return neighbours.computeIfAbsent(region, Neighbour::new);
    }

    /** This region, and those that answer. */
    public List<String> regions() {
        return Stream.concat(
                        Stream.of(ownRegion()),
                        known().keySet().stream()
                                .filter(region -> neighbour(region).problem() == null))
                .sorted()
                .toList();
    }

    /** The servers of the other regions. */
    public List<ClusterStatus.Member> members() {
        return known().values().stream()
                .flatMap(List::stream)
                .map(server -> new ClusterStatus.Member(
                        server, neighbour(server.region()).isAlive(server)))
                .toList();
    }

    public void measure(Meters meters) {
        for (String region : known().keySet()) {
            Neighbour neighbour = neighbour(region);
            meters.gauge("nomad.federation.reachable", neighbour.problem() == null ? 1 : 0, "region", region);
            meters.gauge("nomad.federation.in_flight", neighbour.inFlight(), "region", region);
        }
    }

    /** A read of another region's API, which may be a blocking query. Fails as soon as the region falls silent. */
    public CompletableFuture<Dialler.Answer> get(String region, String pathAndQuery, String token) {
        Map<String, String> headers = token.isEmpty() ? Map.of() : Map.of("X-Nomad-Token", token);
        return CompletableFuture.completedFuture(region)
                .thenCompose(this::borrow)
                .thenCompose(loan -> Dialler.call(
                                loan.target(), loan.line(), pathAndQuery, headers, new byte[0], READ_PATIENCE)
                        .whenComplete((answer, failure) -> loan.release().run()));
    }

    /** Throws at once for a region that is unknown or out of reach. */
    CompletableFuture<Loan> borrow(String region) {
        List<ServerInfo> servers = known().get(region);
        if (servers == null) {
            throw ApiException.badRequest(
                    "no path to region \"%s\": this server is in \"%s\"".formatted(region, ownRegion()));
        }
        Neighbour neighbour = neighbour(region);
        Runnable leave = neighbour.admit();
        return firstOf(
                        neighbour.candidates(servers),
                        server -> dialler.open(Dialler.Target.of(server)).thenApply(line -> {
                            neighbour.using(line, server);
                            return new Loan(Dialler.Target.of(server), line, () -> {
                                neighbour.done(line);
                                dialler.release(Dialler.Target.of(server), line);
                                leave.run();
                            });
                        }))
                .exceptionally(failure -> {
                    leave.run();
                    throw new UnavailableException(
                            "no path to region \"%s\": %s".formatted(region, Dialler.reason(failure)));
                });
    }

    /** A connection to one server of this region. */
    CompletableFuture<Loan> borrow(ServerInfo server) {
        Dialler.Target target = Dialler.Target.of(server);
        return dialler.open(target).handle((line, failure) -> {
            if (failure != null) {
                throw new UnavailableException(
                        "no path to server \"%s\": %s".formatted(server.fullName(), Dialler.reason(failure)));
            }
            return new Loan(target, line, () -> dialler.release(target, line));
        });
    }

    private static <T> CompletableFuture<T> firstOf(
            List<ServerInfo> servers, Function<ServerInfo, CompletableFuture<T>> attempt) {
        CompletableFuture<T> outcome =
                CompletableFuture.completedFuture(servers.get(0)).thenCompose(attempt);
        for (ServerInfo next : servers.subList(1, servers.size())) {
            outcome = outcome.exceptionallyCompose(failure -> attempt.apply(next));
        }
        return outcome;
    }

    private void greetAll() {
        timers.after(ROUND, this::greetAll);
        dialler.tidy();
        Map<String, List<ServerInfo>> regions = known();
        neighbours.keySet().retainAll(regions.keySet());
        regions.forEach(this::greet);
    }

    private void greet(String region, List<ServerInfo> servers) {
        Neighbour neighbour = neighbour(region);
        if (!neighbour.beginGreeting()) {
            return;
        }
        var unused = firstOf(
                        neighbour.candidates(servers),
                        server -> exchange(Dialler.Target.of(server)).whenComplete((answer, failure) -> {
                            if (failure == null) {
                                neighbour.answered(server, answer);
                            } else {
                                neighbour.silent(server, Dialler.reason(failure));
                            }
                        }))
                .whenComplete((answer, failure) -> {
                    if (failure == null) {
                        note(answer, ORIGIN);
                    } else {
                        neighbour.unreachable(Dialler.reason(failure));
                    }
                });
    }

    private CompletableFuture<Greeting> exchange(Dialler.Target target) {
        return dialler.call(target, Greeting.PATH, Map.of(), WireJson.PLAIN.write(greeting()), GREETING_PATIENCE)
                .thenApply(answer -> {
                    Greeting theirs = Greeting.read(answer.accepted());
                    if (!theirs.region().equals(target.region())) {
                        throw new UnavailableException(
                                "%s is now in region \"%s\"".formatted(target.address(), theirs.region()));
                    }
                    return theirs;
                });
    }

    Greeting greeting() {
        ClusterStatus status = control.status();
        List<ServerInfo> others = members().stream()
                .filter(ClusterStatus.Member::alive)
                .map(ClusterStatus.Member::server)
                .toList();
        return new Greeting(status.self().region(), status.members(), status.leader() != null, others);
    }

    /** Takes in another region's greeting. Only the first is waited for, so that a region without a leader still answers. */
    CompletionStage<?> greeted(Greeting theirs) {
        List<ServerInfo> servers = known().get(theirs.region());
        if (servers == null) {
            return note(theirs, ORIGIN).thenAccept(Writes::accepted);
        }
        if (control.status().leader() != null) {
            note(theirs, ORIGIN);
        }
        if (neighbour(theirs.region()).problem() != null) {
            greet(theirs.region(), theirs.servers());
        }
        return CompletableFuture.completedFuture(theirs);
    }

    /** Journals what is news. A region is believed about itself, and about others only if they are unknown here. */
    private CompletionStage<Outcome> note(Greeting theirs, Origin origin) {
        Map<String, List<ServerInfo>> known = known();
        theirs.others().stream()
                .filter(server ->
                        !known.containsKey(server.region()) && !server.region().equals(ownRegion()))
                .collect(Collectors.groupingBy(ServerInfo::region))
                .forEach((region, servers) -> control.submit(new SettingsCommand.NoteRegion(region, servers), ORIGIN));
        List<ServerInfo> recorded = known.get(theirs.region());
        return recorded == null || (theirs.complete() && !recorded.equals(theirs.servers()))
                ? control.submit(new SettingsCommand.NoteRegion(theirs.region(), theirs.servers()), origin)
                : CompletableFuture.completedFuture(
                        new Outcome.Unchanged(control.view().index()));
    }

    /** Completes once both regions have journaled each other. A server of this region needs no joining. */
    CompletableFuture<Void> join(Dialler.Target target, Origin origin) {
        if (target.region().equals(ownRegion())) {
            boolean member = control.status().members().stream()
                    .anyMatch(each -> each.server().rpcAddress().equals(target.address()));
            return member
                    ? CompletableFuture.completedFuture(null)
                    : CompletableFuture.failedFuture(
                            new UnavailableException(
                                    "it is in this region but not in this cluster: a region's servers find each other by sharing a journal"));
        }
        return exchange(target)
                .thenCompose(theirs -> note(theirs, origin).thenAccept(outcome -> {
                    Writes.accepted(outcome);
                    LOG.info("joined region {} through {}", theirs.region(), target.address());
                    greet(theirs.region(), theirs.servers());
                }));
    }

    /** Forgets a server of another region, and with its last one the region. One that still answers comes back. */
    public CompletionStage<Outcome> forget(ServerInfo server, Origin origin) {
        List<ServerInfo> rest = known().getOrDefault(server.region(), List.of()).stream()
                .filter(other -> !other.equals(server))
                .toList();
        return control.submit(new SettingsCommand.NoteRegion(server.region(), rest), origin);
    }

    @Override
    public void close() {
        dialler.close();
    }
}
