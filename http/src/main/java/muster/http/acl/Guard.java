package muster.http.acl;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.edge.Timers;
import muster.protocol.acl.Caller;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.UnavailableException;
import muster.protocol.entity.EntityKind;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.view.ClusterState;

/** Applies each route's rule: before its handler runs, and to a read for as long as it lasts. */
public final class Guard implements AutoCloseable {
    /** Tokens expire and allocations end without a change to the ACLs. */
    private static final Duration ROUND = Duration.ofSeconds(1);

    private final ControlPlane control;
    private final Callers callers;
    private final Timers timers;
    private final Set<Pass> lasting = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean roundDue = new AtomicBoolean();
    private final Runnable stopListening;

    public Guard(ControlPlane control, Callers callers, Timers timers) {
        this.control = control;
        this.callers = callers;
        this.timers = timers;
        stopListening = callers.isEnforced() ? control.listen(this::changed) : () -> {};
        if (callers.isEnforced()) {
            patrol();
        }
    }

    public List<Route> around(List<Route> routes) {
        return routes.stream().map(this::around).toList();
    }

    /** While ACLs are off the route is left as it is, and costs nothing more. */
    public Route around(Route route) {
        Rule rule = requireNonNullElse(route.rule(), Rules.MANAGEMENT);
        return !callers.isEnforced() || rule.equals(Rule.OPEN)
                ? route
                : route.handledBy(request -> enter(route, rule, request, Callers.secretOf(request)));
    }

    /** A refusal is checked with the leader, since the token or its policy may have been written a moment ago elsewhere. */
    private CompletionStage<Reply> enter(Route route, Rule rule, Request request, String secret) {
        Pass pass = new Pass(route, rule, request, secret);
        if (pass.admit(control.view())) {
            return pass.serve();
        }
        CompletionStage<ClusterState> latest = control.status().leader() == null
                ? CompletableFuture.completedFuture(control.view())
                : control.read(Consistency.DEFAULT).exceptionally(unavailable -> control.view());
        return request.resuming(latest).thenCompose(state -> {
            if (state.index() == 0 && control.status().leader() == null) {
                throw new UnavailableException("this server has not read the journal yet");
            }
            ApiException.requirePermission(pass.admit(state));
            return pass.serve();
        });
    }

    private void changed(ViewUpdate update) {
        boolean matters = update.replacesAll()
                || update.entries().stream().anyMatch(entry -> entry.entity().kind() == EntityKind.ACL);
        if (matters && roundDue.compareAndSet(false, true)) {
            timers.after(Duration.ZERO, this::round);
        }
    }

    private void patrol() {
        timers.after(ROUND, this::patrol);
        round();
    }

    private void round() {
        roundDue.set(false);
        lasting.forEach(Pass::review);
    }

    @Override
    public void close() {
        stopListening.run();
    }

    /** One request's admission. */
    private final class Pass {
        private final Route route;
        private final Rule rule;
        private final Request request;
        private final String secret;
        private final CompletableFuture<Reply> reply = new CompletableFuture<>();
        private volatile Caller judged = Caller.UNCHECKED;

        Pass(Route route, Rule rule, Request request, String secret) {
            this.route = route;
            this.rule = rule;
            this.request = request;
            this.secret = secret;
        }

        boolean admit(ClusterState state) {
            Caller caller = callers.identify(secret, state);
            if (caller == null || !allows(caller, state)) {
                return false;
            }
            judged = caller;
            request.admit(caller, rule);
            return true;
        }

        private boolean allows(Caller caller, ClusterState state) {
            boolean ofThePast =
                    route.parameters().contains("at") && request.parameters().has("at");
            return rule.allows(new Rule.Inquiry(request, caller, state, ofThePast));
        }

        CompletionStage<Reply> serve() {
            CompletableFuture<Reply> answer = route.handler().handle(request).toCompletableFuture();
            if (!request.method().equals("GET") || isWhole(answer)) {
                return answer;
            }
            lasting.add(this);
            request.onEnd(() -> lasting.remove(this));
            return relay(answer);
        }

        private static boolean isWhole(CompletableFuture<Reply> answer) {
            return answer.isDone()
                    && (answer.isCompletedExceptionally() || answer.join().content() instanceof Reply.Whole);
        }

        /** Judged again as each part goes out, so that nothing written after a revocation is shown. */
        private CompletionStage<Reply> relay(CompletableFuture<Reply> answer) {
            var unused = answer.whenComplete((given, failure) -> {
                if (given == null) {
                    reply.completeExceptionally(failure);
                } else if (!holds()) {
                    revoke();
                } else if (given.content() instanceof Reply.Streamed stream) {
                    Reply.Streamed whilePermitted =
                            new Reply.Streamed(stream.chunks().takeWhile(chunk -> holds()));
                    reply.complete(new Reply(given.status(), given.type(), whilePermitted, given.headers()));
                } else {
                    reply.complete(given);
                }
            });
            return reply.exceptionallyCompose(failure -> ApiException.causeOf(failure) instanceof Outdated
                    ? enter(route, rule, request, secret)
                    : CompletableFuture.failedFuture(failure));
        }

        private boolean holds() {
            ClusterState state = control.view();
            Caller now = callers.identify(secret, state);
            if (now == null) {
                return false;
            }
            if (!now.permissions().equals(judged.permissions())) {
                if (request.isFiltered() || !allows(now, state)) {
                    return false;
                }
                judged = now;
            }
            return true;
        }

        void review() {
            if (!holds()) {
                revoke();
            }
        }

        /** A stream ends. A request that still waits starts over, and is refused or answered by the new permissions. */
        private void revoke() {
            if (lasting.remove(this) && !reply.completeExceptionally(new Outdated())) {
                request.end();
            }
        }
    }

    private static final class Outdated extends RuntimeException {
        Outdated() {
            super(null, null, false, false);
        }
    }
}
