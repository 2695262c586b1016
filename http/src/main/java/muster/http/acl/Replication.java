package muster.http.acl;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import muster.http.edge.ApiException;
import muster.http.edge.Body;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Timers;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;
import muster.http.nomad.namespace.NamespaceRoutes;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.http.region.Elsewhere;
import muster.http.region.Federation;
import muster.protocol.acl.Access;
import muster.protocol.acl.Replica;
import muster.protocol.acl.Token;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.UnavailableException;
import muster.protocol.entity.Command;
import muster.protocol.entity.Outcome;
import muster.protocol.journal.Origin;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.rpc.WireJson;
import muster.protocol.settings.SettingsCommand;
import muster.protocol.view.ClusterState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Policies, roles, namespaces and global tokens are written in the authoritative region. In any other, such writes are
 * passed on, and the leader follows that region with one blocking query and stores the difference.
 */
public final class Replication implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replication.class);
    private static final String PATH = "/v1/acl/replica";
    private static final Pattern ALWAYS_ELSEWHERE =
            Pattern.compile("/v1/(acl/(bootstrap|policy|role)|namespace)(/.*)?");
    private static final Origin ORIGIN = Origin.of("replication");
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final ControlPlane control;
    private final Federation federation;
    private final AclSettings settings;
    private final Timers timers;
    private final Executor pool;
    private final boolean follows;
    private volatile boolean closed;
    private volatile String complaint = "";

    public Replication(
            ControlPlane control, Federation federation, AclSettings settings, Timers timers, Executor pool) {
        this.control = control;
        this.federation = federation;
        this.settings = settings;
        this.timers = timers;
        this.pool = pool;
        follows = !settings.authoritativeRegion().isEmpty()
                && !settings.authoritativeRegion().equals(federation.ownRegion());
        if (follows) {
            timers.after(RETRY, () -> follow(0));
        }
    }

    /** What other regions follow. */
    public Route route(Reads reads) {
        return reads.route(PATH, request -> new Original(settings.enabled())).needs(Rules.MANAGEMENT);
    }

    /** The same route, with the writes that belong to the authoritative region sent there, and judged there. */
    public Route around(Route route) {
        if (!follows || route.methods().contains("GET")) {
            return route;
        }
        boolean always = ALWAYS_ELSEWHERE.matcher(route.pattern()).matches();
        boolean ofToken = route.pattern().matches("/v1/acl/token(/\\{accessor})?");
        return !always && !ofToken
                ? route
                : route.guardedBy(request -> {
                    if (always || isGlobal(request, route.pattern().endsWith("}"))) {
                        throw new Elsewhere(settings.authoritativeRegion());
                    }
                });
    }

    private boolean isGlobal(Request request, boolean inPath) {
        Token known = control.view()
                .access()
                .tokens()
                .get(inPath ? request.path("accessor") : request.json().text("AccessorID"));
        // A token that is to be deleted and is not here may be a global one that has yet to arrive.
        return known == null
                ? request.method().equals("DELETE") || request.json().flag("Global")
                : known.global();
    }

    private void follow(long index) {
        if (closed) {
            return;
        }
        if (!control.status().leads()) {
            timers.after(RETRY, () -> follow(0));
            return;
        }
        var unused = CompletableFuture.completedFuture(PATH + "?wait=30s&index=" + index)
                .thenCompose(path -> federation.get(settings.authoritativeRegion(), path, settings.replicationToken()))
                .thenComposeAsync(
                        answer -> store(WireJson.PLAIN.read(answer.accepted().toArrayUnsafe(), Replica.class))
                                .thenApply(done -> answer.index()),
                        pool)
                .whenComplete((reached, failure) -> {
                    report(
                            failure == null
                                    ? ""
                                    : String.valueOf(
                                            ApiException.causeOf(failure).getMessage()));
                    timers.after(failure == null ? Duration.ZERO : RETRY, () -> follow(failure == null ? reached : 0));
                });
    }

    private CompletionStage<?> store(Replica original) {
        return control.read(Consistency.DEFAULT)
                .thenComposeAsync(
                        state -> {
                            CompletionStage<?> stored = CompletableFuture.completedFuture(true);
                            for (Command<?> command :
                                    original.changesTo(Replica.of(state.access(), state.settings()))) {
                                if (!removesNamespaceInUse(command, state)) {
                                    stored = stored.thenComposeAsync(before -> submit(command), pool);
                                }
                            }
                            return stored;
                        },
                        pool);
    }

    /** A former leader's copy may be older than what its successor has stored. */
    private CompletionStage<Outcome> submit(Command<?> command) {
        if (!control.status().leads()) {
            throw new UnavailableException("this server no longer leads");
        }
        return control.submit(command, ORIGIN).thenApply(Writes::accepted);
    }

    /** Such a namespace stays until its jobs have ended and its variables are gone. */
    private static boolean removesNamespaceInUse(Command<?> command, ClusterState state) {
        return command instanceof SettingsCommand.ChangeNamespace change
                && change.namespace() == null
                && NamespaceRoutes.contentOf(state, change.name()) != null;
    }

    private void report(String problem) {
        if (!problem.equals(complaint) && !closed) {
            if (problem.isEmpty()) {
                LOG.info("ACLs and namespaces are in step with region {}", settings.authoritativeRegion());
            } else {
                LOG.warn(
                        "ACLs and namespaces cannot be copied from region {} now: {}",
                        settings.authoritativeRegion(),
                        problem);
            }
        }
        complaint = problem;
    }

    @Override
    public void close() {
        closed = true;
    }

    /** While ACLs are off anybody may ask, so tokens from a time when they were on are left out. */
    private record Original(boolean withAcls) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.ACL_POLICY.all(), Table.ACL_ROLE.all(), Table.ACL_TOKEN.all(), Table.NAMESPACE.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            Replica replica = Replica.of(withAcls ? state.access() : Access.EMPTY, state.settings());
            return new Answer(true, Body.owning(WireJson.PLAIN.write(replica)), "");
        }
    }
}
