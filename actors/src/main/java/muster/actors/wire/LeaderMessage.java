package muster.actors.wire;

/** What the leader's actor receives: {@link ToLeader} from anywhere, and its own signals. */
public interface LeaderMessage {}
