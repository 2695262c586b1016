package muster.actors.wire;

/** Sends messages, and never blocks or reports a loss. */
public interface Post {

    /** The address at which this server receives. It changes when the server rejoins. */
    String self();

    /** The address at which the leader receives, while it is on this server. */
    String leaderAddress();

    /** To whichever server the cluster now has as its singleton. */
    void toSingleton(ToLeader message);

    void toLeader(String address, ToLeader message);

    void toServer(String address, ToServer message);

    void toEntity(Submit message);
}
