package muster.http.consul.kv;

import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.WRITE;

import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import muster.http.consul.AsOf;
import muster.http.consul.Conventions;
import muster.http.consul.RecentStates;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.json.Fields;
import muster.http.nomad.Writes;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.kv.KvCommand;
import muster.protocol.kv.KvOperation;
import muster.protocol.kv.Transaction;
import muster.protocol.view.ClusterState;

/**
 * Transactions on keys. An outcome names only an index, so results and errors are worked out here, by the same rules,
 * on the state that the transaction met.
 */
public final class KvTransactions {
    private static final int MOST_ATTEMPTS = 20;
    private static final long MOST_RESULT_BYTES = 64L << 20;
    private static final int BYTES_AROUND_A_RESULT = 128;

    private final Conventions conventions;
    private final Writes writes;
    private final RecentStates recent;

    public KvTransactions(Conventions conventions, Writes writes, RecentStates recent) {
        this.conventions = conventions;
        this.writes = writes;
        this.recent = recent;
    }

    /** An operation on a tree needs its right on the whole tree. */
    public static boolean permit(Permissions may, List<Fields> written) {
        return may.allowsSome(Realm.KEY, READ)
                && TransactionJson.read(written).stream().allMatch(operation -> {
                    Capability needed = operation.verb().writes() ? WRITE : READ;
                    return operation.verb().takesPrefix()
                            ? may.allowsAllUnder(Realm.KEY, operation.key(), needed)
                            : may.allows(Realm.KEY, operation.key(), needed);
                });
    }

    public CompletionStage<Reply> transact(Request request, List<Fields> written) {
        List<KvOperation> operations = TransactionJson.read(written);
        if (operations.stream().noneMatch(operation -> operation.verb().writes())) {
            return conventions
                    .view(request)
                    .thenApply(state -> reply(evaluate(operations, state, Instant.now()), state, state.index()));
        }
        request.onEnd(recent.hold());
        return submit(request, operations, MOST_ATTEMPTS);
    }

    private CompletionStage<Reply> submit(Request request, List<KvOperation> operations, int attempts) {
        return writes.attempt(request, new KvCommand.Transact(operations)).thenCompose(outcome -> {
            if (outcome instanceof Outcome.Applied applied) {
                // It has passed every lock delay, whatever this server's clock says.
                return request.resuming(recent.before(applied.first()))
                        .thenApply(state -> reply(evaluate(operations, state, Instant.MAX), state, applied.first()));
            }
            if (outcome instanceof Refusal refusal
                    && refusal.code() != Refusal.Code.CONFLICT
                    && refusal.code() != Refusal.Code.NOT_FOUND) {
                throw ApiException.of(refusal);
            }
            // It changed nothing, so it may as well have happened now, unless by now it would change something.
            ClusterState state = writes.view();
            Transaction again = evaluate(operations, state, outcome instanceof Refusal ? state.time() : Instant.MAX);
            if (again.decision().events().isEmpty()) {
                return reply(again, state, state.index()).now();
            }
            if (attempts == 1) {
                throw ApiException.overloaded("the transaction's keys keep changing: nothing was applied");
            }
            return submit(request, operations, attempts - 1);
        });
    }

    private static Transaction evaluate(List<KvOperation> operations, ClusterState state, Instant now) {
        return new Transaction(state.kv().store(), operations, new AsOf(state, now));
    }

    private Reply reply(Transaction transaction, ClusterState met, long index) {
        if (!transaction.failures().isEmpty()) {
            SortedMap<Integer, String> failures = new TreeMap<>();
            transaction
                    .failures()
                    .forEach(failure ->
                            failures.put(failure.position(), failure.refusal().message()));
            return conventions.failedTransaction(failures, index);
        }
        long bytes = transaction.findings().stream()
                .filter(finding -> finding.verb().returnsValues())
                .mapToLong(finding ->
                        (long) BYTES_AROUND_A_RESULT + finding.entry().value().size())
                .sum();
        if (bytes > MOST_RESULT_BYTES && transaction.decision().events().isEmpty()) {
            throw new ApiException(413, "the transaction reads more than %d MiB".formatted(MOST_RESULT_BYTES >> 20));
        }
        return conventions.stamped(Reply.json(TransactionJson.results(transaction, met, index)), Math.max(1, index));
    }
}
