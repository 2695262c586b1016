package muster.persistence.lease;

/**
 * Says which server leads. Servers find each other by it, settle partitions by it, and the leader reads under it.
 *
 * @param term rises whenever another server takes the record. It is the leader's epoch.
 * @param beat rises with every write, so that watchers can tell a live holder without comparing clocks
 */
public record ClusterRecord(long term, long beat, State state, Incarnation holder) {

    /** Stands for the record of a journal that no server has used. */
    public static final ClusterRecord NONE = new ClusterRecord(0, 0, State.VACANT, new Incarnation("", 0, 0));

    public enum State {
        HELD,
        /** Given up for the holder's peers to take. */
        HANDED_OVER,
        /** Given up by the last server. */
        VACANT
    }

    public boolean isHeldBy(Incarnation server) {
        return state == State.HELD && holder.equals(server);
    }

    public ClusterRecord takenBy(Incarnation server) {
        return new ClusterRecord(term + 1, beat + 1, State.HELD, server);
    }

    public ClusterRecord next(State newState) {
        return new ClusterRecord(term, beat + 1, newState, holder);
    }
}
