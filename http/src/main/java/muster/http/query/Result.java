package muster.http.query;

import muster.protocol.view.ClusterState;

/**
 * A query's answer, which held from {@code index} up to at least {@code asOf}.
 *
 * @param fingerprint equal for equal answers
 */
public record Result(Answer answer, long fingerprint, long index, long asOf) {
    public static Result of(Query query, ClusterState state) {
        Answer answer = query.answer(state);
        long fingerprint = answer.body().fingerprint() + answer.nextToken().hashCode();
        return new Result(answer, fingerprint, query.indexIn(state), state.index());
    }

    Result confirmedAt(long later) {
        return later <= asOf ? this : new Result(answer, fingerprint, index, later);
    }
}
