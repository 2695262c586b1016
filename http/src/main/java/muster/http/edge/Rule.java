package muster.http.edge;

import muster.protocol.acl.Caller;
import muster.protocol.acl.Permissions;
import muster.protocol.view.ClusterState;

/** Who may use a route while ACLs are on. It is asked again for as long as a read lasts, so it must change nothing. */
@FunctionalInterface
public interface Rule {
    /** For a route that needs no token, and does not look at one. */
    Rule OPEN = ask -> true;

    boolean allows(Inquiry ask);

    /**
     * One request to judge.
     *
     * @param state where to look up what the request names
     * @param provisional whether the request is for a state of the past, on which it will be judged again
     */
    record Inquiry(Request request, Caller caller, ClusterState state, boolean provisional) {
        public Permissions may() {
            return caller.permissions();
        }
    }

    default Rule and(Rule other) {
        return ask -> allows(ask) && other.allows(ask);
    }

    default Rule or(Rule other) {
        return ask -> allows(ask) || other.allows(ask);
    }
}
