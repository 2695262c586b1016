package muster.http.audit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Optional;
import muster.http.json.Json;
import muster.protocol.audit.Search;
import muster.protocol.control.History;

/** Where the kept journal begins and ends. */
record Timeline(History history, Past past) {
    record Point(long index, Instant time) {
        ObjectNode json() {
            return Json.object().put("Index", index).put("Time", Json.time(time));
        }
    }

    ObjectNode describe(long at) {
        Point newest = new Point(past.state().index(), past.state().time());
        Point oldest = point(Search.between(past.await(history.oldestIndex()), newest.index()))
                .orElse(newest);
        ObjectNode json = Json.object();
        json.set("Oldest", oldest.json());
        json.set("Newest", newest.json());
        json.set(
                "At",
                (at == newest.index() ? newest : point(Search.backFrom(at)).orElse(oldest)).json());
        return json;
    }

    private Optional<Point> point(Search search) {
        return past.first(search, any -> true).map(entry -> new Point(entry.index(), entry.time()));
    }
}
