package muster.actors.membership;

import java.util.List;
import java.util.Set;
import java.util.stream.StreamSupport;
import muster.persistence.lease.Incarnation;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.UniqueAddress;
import org.apache.pekko.remote.artery.QuarantinedEvent;

/** Pekko's membership, in the arbiter's terms. */
public final class PekkoCluster {
    private final Cluster cluster;
    private boolean wasMember;

    public PekkoCluster(ActorSystem<?> system) {
        cluster = Cluster.get(system);
    }

    Incarnation self() {
        return incarnationOf(cluster.selfUniqueAddress());
    }

    /** Whether the others have removed this server, or its actor system has ended. */
    boolean isExpelled() {
        MemberStatus status = cluster.selfMember().status();
        boolean member = status != MemberStatus.removed() && status != MemberStatus.down();
        wasMember |= member;
        return cluster.isTerminated() || (wasMember && !member);
    }

    /** Oldest first. Those known to be dead count as silent before the failure detector says so. */
    List<Peer> members(Set<Incarnation> dead) {
        ClusterEvent.CurrentClusterState state = cluster.state();
        return StreamSupport.stream(state.getMembers().spliterator(), false)
                .filter(member -> member.status() != MemberStatus.down())
                .sorted(Member.ageOrdering())
                .map(member -> {
                    Incarnation id = incarnationOf(member.uniqueAddress());
                    boolean doubted = state.getUnreachable().contains(member);
                    boolean silent = !id.equals(self()) && (dead.contains(id) || isUnheard(member, doubted));
                    return new Peer(id, standingOf(member), silent, doubted);
                })
                .toList();
    }

    /** This server's own detector is believed over gossip, which may come from a server that was paused. */
    private boolean isUnheard(Member member, boolean doubted) {
        return cluster.failureDetector().isMonitoring(member.address())
                ? !cluster.failureDetector().isAvailable(member.address())
                : doubted;
    }

    private static Peer.Standing standingOf(Member member) {
        if (member.status() == MemberStatus.up()) {
            return Peer.Standing.UP;
        }
        return member.status() == MemberStatus.joining() ? Peer.Standing.JOINING : Peer.Standing.LEAVING;
    }

    void join(Incarnation server) {
        cluster.join(addressOf(server));
    }

    /**
     * Pekko removes a downed member only once it is also unreachable, which the failure detector takes seconds to say.
     * A quarantine says so at once.
     */
    void remove(Incarnation server) {
        Address address = addressOf(server);
        cluster.system()
                .eventStream()
                .publish(new QuarantinedEvent(new org.apache.pekko.remote.UniqueAddress(address, server.uid())));
        cluster.down(address);
    }

    /** Whether another member is here to stay. */
    boolean hasHeirs() {
        return members(Set.of()).stream()
                .anyMatch(peer ->
                        !peer.id().equals(self()) && peer.standing() != Peer.Standing.LEAVING && !peer.silent());
    }

    private Address addressOf(Incarnation server) {
        Address own = cluster.selfAddress();
        return new Address(own.protocol(), own.system(), server.host(), server.port());
    }

    private static Incarnation incarnationOf(UniqueAddress unique) {
        Address address = unique.address();
        return new Incarnation(
                address.getHost().orElseThrow(), address.getPort().orElseThrow(), unique.longUid());
    }
}
