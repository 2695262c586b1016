package muster.actors.gateway;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import muster.actors.time.Ticker;
import muster.actors.wire.Post;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ServerHealth;
import muster.protocol.control.ServerInfo;
import org.jspecify.annotations.Nullable;

/** What one server knows of the leader. */
public final class Contact {
    /** Longer than a busy leader is late, and shorter than any heartbeat deadline. */
    private static final long LOST_AFTER_MILLIS = 3000;

    private record Word(ToServer.Status status, long at) {}

    /** What follows from a word. It is kept, since every reply to a read asks for the status. */
    private record Reading(@Nullable Word word, boolean served, boolean ownWord, List<ClusterStatus.Member> members) {}

    private final Post post;
    private final Ticker ticker;
    private final Supplier<Optional<String>> ownJournalProblem;
    private volatile @Nullable Word last;
    private volatile @Nullable Reading lastReading;

    public Contact(Post post, Ticker ticker, Supplier<Optional<String>> ownJournalProblem) {
        this.post = post;
        this.ticker = ticker;
        this.ownJournalProblem = ownJournalProblem;
    }

    /** Returns whether a leader has just become available, so that what waits should be sent again. */
    boolean heard(ToServer.Status status) {
        Word before = last;
        if (before != null && status.epoch() < before.status().epoch() && silence() < LOST_AFTER_MILLIS) {
            return false;
        }
        ToServer.Status serving = serving();
        last = new Word(status, ticker.millis());
        return status.open() && (serving == null || serving.epoch() != status.epoch());
    }

    /** The leader's latest word, if it is recent and the leader takes writes. */
    ToServer.@Nullable Status serving() {
        Word word = last;
        return word != null && word.status().open() && silence() < LOST_AFTER_MILLIS ? word.status() : null;
    }

    /** Milliseconds since any leader was heard. */
    public long silence() {
        Word word = last;
        return ticker.millis() - (word == null ? Ticker.NEVER : word.at());
    }

    /** Sends to the leader, if there is one. */
    public void tell(ToLeader message) {
        ToServer.Status leader = serving();
        if (leader != null) {
            post.toLeader(leader.address(), message);
        }
    }

    public String self() {
        return post.self();
    }

    /** A server that has lost the journal can still write through a leader that has it. */
    @Nullable
    String journalProblem() {
        ToServer.Status leader = serving();
        return leader != null
                ? leader.journalProblem()
                : ownJournalProblem.get().orElse(null);
    }

    /** Why something that needs the leader has not happened. */
    String explainDelay() {
        String problem = journalProblem();
        if (problem != null) {
            return problem;
        }
        return serving() == null ? "No cluster leader" : "the leader did not answer in time";
    }

    /** The servers that the last leader listed, but for itself if it took its leave. */
    public List<ServerInfo> lastKnownServers() {
        Word word = last;
        return word == null
                ? List.of()
                : word.status().members().stream()
                        .map(ClusterStatus.Member::server)
                        .filter(server -> word.status().open()
                                || !server.equals(word.status().leader()))
                        .toList();
    }

    public List<ServerHealth> servers() {
        ToServer.Status leader = serving();
        return leader == null ? List.of() : leader.servers();
    }

    @SuppressWarnings("ReferenceEquality") // Each word is one object.
    public ClusterStatus status(ServerInfo self) {
        Word word = last;
        ToServer.Status leader = serving();
        Reading reading = lastReading;
        if (reading == null || reading.word() != word || reading.served() != (leader != null)) {
            reading = read(word, leader != null, self);
            lastReading = reading;
        }
        return new ClusterStatus(
                self,
                leader == null ? null : leader.leader(),
                word == null || reading.ownWord() ? Duration.ZERO : Duration.ofMillis(silence()),
                reading.members(),
                journalProblem());
    }

    private static Reading read(@Nullable Word word, boolean served, ServerInfo self) {
        SortedMap<String, ClusterStatus.Member> members = new TreeMap<>();
        if (word != null) {
            for (ClusterStatus.Member member : word.status().members()) {
                boolean unheardLeader =
                        !served && member.server().equals(word.status().leader());
                members.put(
                        member.server().name() + " " + member.server().rpcAddress(),
                        unheardLeader ? new ClusterStatus.Member(member.server(), false) : member);
            }
        }
        members.put(self.name() + " " + self.rpcAddress(), new ClusterStatus.Member(self, true));
        return new Reading(
                word, served, word != null && word.status().leader().equals(self), List.copyOf(members.values()));
    }
}
