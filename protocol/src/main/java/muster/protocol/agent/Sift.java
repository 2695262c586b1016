package muster.protocol.agent;

import java.util.List;
import java.util.SortedMap;
import muster.protocol.schema.Bytes;

/**
 * Asks which of some JSON objects match a {@code filter} expression, so that there is only one evaluator.
 *
 * @param specimen an object with every field that the expression may name
 */
public record Sift(String expression, SortedMap<String, Bytes> objects, Bytes specimen) {

    /** The keys of those that match, unless there is a {@code problem} with the expression. */
    public record Answer(List<String> matching, String problem) {}
}
