package muster.hcl.eval;

import java.util.Map;
import java.util.Optional;
import muster.hcl.function.FileAccess;
import muster.hcl.value.Budget;

/** What all the scopes of one file share. */
record Environment(Map<String, Namespace> namespaces, Unknowns unknowns, Optional<FileAccess> files, Budget budget) {
    /** What becomes of a name that nothing defines. */
    enum Unknowns {
        REFUSED,
        /** Left as the text {@code ${name}}, for the scheduler or the client to fill in. */
        DEFERRED
    }

    static Environment ofConstants(Budget budget) {
        return new Environment(Map.of(), Unknowns.REFUSED, Optional.empty(), budget);
    }
}
