package muster.http.nomad.variable;

import static muster.http.nomad.variable.VariableJson.WITH_LOCK_ID;
import static muster.protocol.acl.Capability.READ;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.json.Fields;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Writes;
import muster.protocol.acl.Permissions;
import muster.protocol.entity.Ids;
import muster.protocol.entity.Outcome;
import muster.protocol.row.Table;
import muster.protocol.text.Durations;
import muster.protocol.variable.Lock;
import muster.protocol.variable.Variable;
import muster.protocol.variable.VariableCommand;
import muster.protocol.view.ClusterState;
import org.pcollections.TreePMap;

/** Writes and deletes variables, and acquires, renews and releases their locks. */
record VariableWrites(Writes writes) {
    static final String ACQUIRE = "lock-acquire";
    static final String RENEW = "lock-renew";
    static final String RELEASE = "lock-release";

    private static final Pattern PATH = Pattern.compile("[\\w~/-]{1,128}");
    /** Tasks may read paths here by their names alone, so a misspelt one had better be noticed. */
    private static final Pattern MISPLACED = Pattern.compile("nomad(?:/(?!jobs$|jobs/|job-templates/.).*)?");

    private static final int MOST_BYTES = 64 << 10;
    private static final int LONGEST_LOCK_ID = 128;
    private static final Duration USUAL_LOCK_TIME = Duration.ofSeconds(15);
    private static final Duration SHORTEST_TTL = Duration.ofSeconds(10);
    private static final Duration LONGEST_LOCK_TIME = Duration.ofHours(24);

    CompletionStage<Reply> put(Request request) {
        // Go clients send these with an empty value, which elsewhere means that nothing is asked.
        List<String> operations = Stream.of(ACQUIRE, RENEW, RELEASE)
                .filter(request.parameters()::flag)
                .toList();
        Long expectedIndex = request.parameters().number("cas");
        if (operations.size() + (expectedIndex == null ? 0 : 1) > 1) {
            throw ApiException.badRequest("use only one of cas, %s, %s and %s".formatted(ACQUIRE, RENEW, RELEASE));
        }
        Fields body = request.json();
        Variable variable = new Variable(Namespaces.ofBody(request), request.path("path"), body.textMap("Items"));
        Fields lock = body.objectOrEmpty("Lock");
        return switch (operations.isEmpty() ? "" : operations.get(0)) {
            case ACQUIRE -> acquire(request, variable, lock);
            case RENEW -> renew(request, variable.key(), lock.requiredText("ID"));
            case RELEASE -> release(request, variable, lock.requiredText("ID"));
            default -> setItems(request, variable, lock);
        };
    }

    CompletionStage<Reply> delete(Request request) {
        VariableCommand command = new VariableCommand.Delete(
                named(request).key(), request.parameters().number("cas"));
        return attempt(request, command, outcome -> Reply.empty().withStatus(204));
    }

    private CompletionStage<Reply> setItems(Request request, Variable variable, Fields lock) {
        if (variable.items().isEmpty()) {
            throw ApiException.badRequest("a variable needs at least one entry in Items");
        }
        if (!lock.text("TTL").isEmpty() || !lock.text("LockDelay").isEmpty()) {
            throw ApiException.badRequest(
                    "only %s sets a lock's TTL and LockDelay; give just its ID".formatted(ACQUIRE));
        }
        String lockId = lock.text("ID", LONGEST_LOCK_ID);
        return store(
                request,
                variable,
                new VariableCommand.Put(
                        variable, request.parameters().number("cas"), lockId.isEmpty() ? null : lockId));
    }

    private CompletionStage<Reply> acquire(Request request, Variable variable, Fields wanted) {
        String id = wanted.text("ID", LONGEST_LOCK_ID);
        Lock lock = new Lock(
                id.isEmpty() ? Ids.random() : id,
                time(wanted, "TTL", SHORTEST_TTL),
                time(wanted, "LockDelay", Duration.ZERO),
                false);
        return store(request, variable.withLock(lock), new VariableCommand.Acquire(variable, lock));
    }

    /** Zero is what Go clients send for a time that was not set. */
    private static Duration time(Fields lock, String name, Duration shortest) {
        return Durations.parse(lock.text(name).isEmpty() ? "0s" : lock.text(name))
                .map(time -> time.isZero() ? USUAL_LOCK_TIME : time)
                .filter(time -> time.compareTo(shortest) >= 0 && time.compareTo(LONGEST_LOCK_TIME) <= 0)
                .orElseThrow(
                        () -> lock.invalid(name, "a duration from %s to 24h".formatted(Durations.format(shortest))));
    }

    /** The read after the renewal takes the same way to the leader, so its answer shows that the leader has heard. */
    private CompletionStage<Reply> renew(Request request, String key, String lockId) {
        return writes.freshView(request)
                .thenCompose(before -> {
                    held(before, key, lockId);
                    writes.renew(key);
                    return writes.freshView(request);
                })
                .thenApply(state -> Writes.indexed(
                        state.index(), Reply.json(WITH_LOCK_ID.metadata(state, held(state, key, lockId)))));
    }

    private static Variable held(ClusterState state, String key, String lockId) {
        Variable variable = ApiException.found(state.variables().get(key), "variable");
        if (!variable.isHeldBy(lockId)) {
            throw new ApiException(409, "the variable does not hold that lock");
        }
        return variable;
    }

    private CompletionStage<Reply> release(Request request, Variable variable, String lockId) {
        if (!variable.items().isEmpty()) {
            throw ApiException.badRequest(RELEASE + " takes no Items");
        }
        return attempt(
                request, new VariableCommand.Release(variable.key(), lockId), outcome -> written(variable, outcome));
    }

    private CompletionStage<Reply> store(Request request, Variable variable, VariableCommand command) {
        check(variable);
        return Namespaces.existing(writes, request, variable.namespace())
                .thenCompose(exists -> attempt(request, command, outcome -> written(variable, outcome)));
    }

    /** The reply is of this write, even if another has followed it, and tells nothing that the caller did not send. */
    private Reply written(Variable variable, Outcome outcome) {
        ClusterState state = writes.view();
        long index = outcome instanceof Outcome.Applied applied
                ? applied.last()
                : Math.min(state.stamp(Table.VARIABLE.row(variable.key())).modifyIndex(), outcome.reached());
        ObjectNode json = variable.items().isEmpty()
                ? WITH_LOCK_ID.metadata(state, variable)
                : WITH_LOCK_ID.whole(state, variable);
        return Reply.json(json.put("ModifyIndex", index));
    }

    private static void check(Variable variable) {
        if (!PATH.matcher(variable.path()).matches()) {
            throw ApiException.badRequest("invalid path \"%s\": use up to 128 letters, digits and the signs - _ ~ /"
                    .formatted(variable.path()));
        }
        if (MISPLACED.matcher(variable.path()).matches()) {
            throw ApiException.badRequest(
                    "invalid path \"%s\": under nomad/, only nomad/jobs and nomad/job-templates/ may be used"
                            .formatted(variable.path()));
        }
        long size = variable.items().entrySet().stream()
                .mapToLong(item -> (item.getKey() + item.getValue()).getBytes(StandardCharsets.UTF_8).length)
                .sum();
        if (size > MOST_BYTES) {
            throw new ApiException(
                    413, "the variable's items have %d bytes, and the limit is %d".formatted(size, MOST_BYTES));
        }
    }

    /** A conflict is answered with the variable as it is, and its items if the caller may read them. */
    private CompletionStage<Reply> attempt(Request request, VariableCommand command, Function<Outcome, Reply> success) {
        return writes.attempt(request, command).thenCompose(outcome -> {
            if (!Writes.conflicts(outcome)) {
                return Writes.indexed(Writes.accepted(outcome).reached(), success.apply(outcome))
                        .now();
            }
            return writes.freshView(request).thenApply(state -> {
                Variable current = state.variables().get(command.key());
                Permissions may = request.caller().permissions();
                // Without the ID, or a contender could mistake the answer for its own lock.
                VariableJson form = VariableJson.WITHOUT_LOCK_ID;
                ObjectNode json = current != null && may.onVariable(current.namespace(), current.path(), READ)
                        ? form.whole(state, current)
                        : form.metadata(state, current != null ? current : named(request));
                return Writes.indexed(state.index(), Reply.json(json).withStatus(409));
            });
        });
    }

    private static Variable named(Request request) {
        return new Variable(Namespaces.ofBody(request), request.path("path"), TreePMap.empty());
    }
}
