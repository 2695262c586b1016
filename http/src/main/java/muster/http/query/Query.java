package muster.http.query;

import java.util.List;
import muster.protocol.row.Scope;
import muster.protocol.view.ClusterState;

/** A read, as a value: equal queries share one evaluation, one encoded answer and one subscription. */
public interface Query {
    /** Rows of which at least one changes whenever the answer does. */
    List<Scope> scopes();

    Answer answer(ClusterState state);

    /** The index of the answer in this state. It never goes back. */
    default long indexIn(ClusterState state) {
        long index = 1;
        for (Scope scope : scopes()) {
            index = Math.max(index, state.indexOf(scope));
        }
        return index;
    }
}
