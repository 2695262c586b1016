package muster.http.audit;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.json.Json;
import muster.protocol.audit.Search;
import muster.protocol.control.History;

/** Where the kept journal begins and ends, and how busy it was in between. */
record Timeline(History history, Past past) {
    private static final int MOST_BUCKETS = 200;

    record Point(long index, Instant time) {
        ObjectNode json() {
            return Json.object().put("Index", index).put("Time", Json.time(time));
        }
    }

    ObjectNode describe(Parameters parameters, long at) {
        Point newest = new Point(past.state().index(), past.state().time());
        Point oldest = point(Search.between(past.await(history.oldestIndex()), newest.index()))
                .orElse(newest);
        ObjectNode json = Json.object();
        json.set("Oldest", oldest.json());
        json.set("Newest", newest.json());
        json.set(
                "At",
                (at == newest.index() ? newest : point(Search.backFrom(at)).orElse(oldest)).json());
        if (parameters.has("buckets")) {
            json.set("Buckets", buckets(parameters, oldest, newest));
        }
        return json;
    }

    private Optional<Point> point(Search search) {
        return past.first(search, any -> true).map(entry -> new Point(entry.index(), entry.time()));
    }

    /** Indexes are consecutive, so the difference of two counts the entries between them, and none needs reading. */
    private ArrayNode buckets(Parameters parameters, Point oldest, Point newest) {
        int count = parameters.count("buckets");
        if (count < 1 || count > MOST_BUCKETS) {
            throw parameters.invalid("buckets", "a number from 1 to " + MOST_BUCKETS);
        }
        Instant since = requireNonNullElse(parameters.time("since"), oldest.time());
        Instant until =
                requireNonNullElse(parameters.time("until"), newest.time().isAfter(since) ? newest.time() : since);
        if (until.isBefore(since)) {
            throw ApiException.badRequest("until (%s) is before since (%s)".formatted(until, since));
        }
        Duration width = Duration.between(since, until).dividedBy(count);
        ArrayNode buckets = Json.array();
        long previous = past.await(history.indexAt(since.minusNanos(1)));
        for (int bucket = 1; bucket <= count; bucket++) {
            Instant end = bucket == count ? until : since.plus(width.multipliedBy(bucket));
            long index = past.await(history.indexAt(end));
            buckets.add(new Point(index, end).json().put("Entries", index - previous));
            previous = index;
        }
        return buckets;
    }
}
