package muster.http.watch;

import java.util.concurrent.CompletionStage;
import muster.http.edge.Body;

/** Takes one result to a webhook. */
@FunctionalInterface
public interface Courier {
    /** Completes, within a bounded time, with why the result was not accepted, or with the empty string if it was. */
    CompletionStage<String> post(String url, String watch, long index, Body body);
}
