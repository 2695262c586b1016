package muster.http.query;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.protocol.control.History;
import muster.protocol.view.ClusterState;

/** Reads the {@code at} parameter, which names a moment of the past by an index or by a time. */
public final class Moments {
    private Moments() {}

    /** The index of that moment. {@code now} is a view that is as fresh as the caller asked. */
    public static CompletionStage<Long> indexOf(Parameters parameters, ClusterState now, History history) {
        if (parameters.text("at").chars().allMatch(Character::isDigit)) {
            long index = parameters.number("at", 0);
            if (index > now.index()) {
                throw ApiException.badRequest(
                        "index %d is in the future: the latest is %d".formatted(index, now.index()));
            }
            return CompletableFuture.completedFuture(index);
        }
        Instant time = requireNonNull(parameters.time("at"));
        if (time.isAfter(now.time()) && time.isAfter(Instant.now())) {
            throw ApiException.badRequest(time + " is in the future");
        }
        return history.indexAt(time).thenCombine(history.oldestIndex(), (index, oldest) -> {
            if (oldest > 1 && index < oldest) {
                throw new ApiException(
                        410, "%s is before retention: the oldest index kept is %d".formatted(time, oldest));
            }
            return index;
        });
    }
}
