package muster.protocol.control;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one server knows of the others.
 *
 * @param leader null while it knows of none that is serving
 * @param lastContact how long ago it last heard from the leader
 * @param members itself included, by name
 * @param journalProblem why the journal cannot be reached, or null if it can
 */
public record ClusterStatus(
        ServerInfo self,
        @Nullable ServerInfo leader,
        Duration lastContact,
        List<Member> members,
        @Nullable String journalProblem) {

    public record Member(ServerInfo server, boolean alive) {}

    public List<ServerInfo> living() {
        return members.stream().filter(Member::alive).map(Member::server).toList();
    }

    public boolean leads() {
        return self.equals(leader);
    }

    /**
     * Whether what this server hears from nodes is sure to reach the leader. A leader without the journal may have been
     * replaced without knowing it.
     */
    public boolean relaysHeartbeats() {
        return leader != null && journalProblem == null;
    }
}
