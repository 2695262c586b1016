package muster.http.query;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.edge.Request;
import muster.protocol.control.History;
import muster.protocol.view.ClusterState;

/** Reads a parameter such as {@code at}, which names a moment of the past by an index or by a time. */
public final class Moments {
    private Moments() {}

    /** The index of that moment. {@code now} is a view that is as fresh as the caller asked. */
    public static CompletionStage<Long> indexOf(Parameters parameters, ClusterState now, History history) {
        return indexOf(parameters, "at", now, history);
    }

    public static CompletionStage<Long> indexOf(Parameters parameters, String name, ClusterState now, History history) {
        if (parameters.text(name).chars().allMatch(Character::isDigit)) {
            long index = parameters.number(name, 0);
            if (index > now.index()) {
                throw ApiException.badRequest(
                        "index %d is in the future: the latest is %d".formatted(index, now.index()));
            }
            return CompletableFuture.completedFuture(index);
        }
        Instant time = timeOf(parameters, name);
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

    /** For a route that takes any parameter and has no past. Passing over {@code at} would give the present for it. */
    public static void requirePresent(Request request) {
        if (request.parameters().has("at")) {
            throw ApiException.badRequest("\"at\" does not apply: the journal does not record " + request.rawPath());
        }
    }

    private static Instant timeOf(Parameters parameters, String name) {
        try {
            return requireNonNull(parameters.time(name));
        } catch (ApiException notATime) {
            throw parameters.invalid(name, "an index, or a time such as 2026-01-31T12:00:00Z");
        }
    }
}
