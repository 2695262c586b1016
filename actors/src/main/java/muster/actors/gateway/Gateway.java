package muster.actors.gateway;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import muster.actors.broker.Worker;
import muster.actors.heartbeat.HeardNodes;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.actors.wire.Post;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.persistence.plugin.JournalBackend;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.Consistency;
import muster.protocol.control.ServerInfo;
import muster.protocol.control.UnavailableException;
import muster.protocol.view.ClusterState;

/**
 * One server's dealings with the leader and the entities. It lives outside the actor system, so requests that wait here
 * survive a rejoin. Any thread may call it.
 */
public final class Gateway {
    public static final Duration TICK = Duration.ofMillis(50);

    private static final long HELLO_MILLIS = 250;
    /** After this much silence the leader may have moved, so hellos go out at every tick to find it. */
    private static final long SEARCH_AFTER_MILLIS = 600;

    private static final long POLL_MILLIS = 1000;

    /** What a gateway is built from. */
    public record Parts(
            ServerInfo self,
            Post post,
            View view,
            Ticker ticker,
            Random random,
            Executor planners,
            int slots,
            Supplier<Optional<String>> ownJournalProblem) {}

    private final Parts parts;
    private final Contact contact;
    private final Submissions submissions;
    private final PendingWrites writes;
    private final FreshReads leased;
    private final FreshReads confirmed;
    private final HeardNodes heard;
    private final Worker worker;
    private volatile boolean takingWork = true;
    private volatile List<ClusterStatus.Member> members = List.of();
    private long helloAt = Ticker.NEVER;
    private long polledAt = Ticker.NEVER;

    public Gateway(Parts parts) {
        this.parts = parts;
        View view = parts.view();
        Ticker ticker = parts.ticker();
        AtomicLong serials = new AtomicLong(parts.random().nextLong() >>> 2);
        contact = new Contact(parts.post(), ticker, parts.ownJournalProblem());
        submissions = new Submissions(parts.post(), contact, view, ticker, parts.random());
        view.listen(submissions::follow);
        writes = new PendingWrites(contact, view, ticker);
        leased = new FreshReads(false, serials, contact, view, ticker);
        confirmed = new FreshReads(true, serials, contact, view, ticker);
        heard = new HeardNodes(ticker);
        worker = new Worker(view, submissions, contact, parts.planners(), ticker, parts.random());
    }

    public Contact contact() {
        return contact;
    }

    public Submissions submissions() {
        return submissions;
    }

    public JournalBackend journal() {
        return writes;
    }

    public void heartbeat(String nodeId) {
        if (parts.view().state().node(nodeId) != null) {
            heard.note(nodeId);
        }
    }

    public void renewSession(String sessionId) {
        contact.tell(new ToLeader.Renewal(contact.self(), sessionId));
    }

    public CompletionStage<ClusterState> read(Consistency consistency) {
        return switch (consistency) {
            case STALE ->
                parts.view().isOpen()
                        ? CompletableFuture.completedFuture(parts.view().state())
                        : CompletableFuture.failedFuture(new UnavailableException(requireNonNullElse(
                                contact.journalProblem(), "this server is still reading the journal")));
            case DEFAULT -> leased.read();
            case CONSISTENT -> confirmed.read();
        };
    }

    /** Asks the leader for no more evaluations. */
    public void stopTakingWork() {
        takingWork = false;
    }

    public void receive(ToServer message) {
        if (message instanceof ToServer.Pushed pushed) {
            parts.view().offer(pushed.batch());
        } else if (message instanceof ToServer.Several several) {
            several.messages().forEach(this::receive);
        } else if (message instanceof ToServer.Settled settled) {
            writes.settled(settled);
        } else if (message instanceof ToServer.Answer answer) {
            submissions.answered(answer);
        } else if (message instanceof ToServer.CommitIndex commit) {
            leased.answered(commit);
            confirmed.answered(commit);
        } else if (message instanceof ToServer.Delivery delivery) {
            worker.take(delivery);
        } else if (message instanceof ToServer.Status status) {
            heardFromLeader(status);
        } else if (message instanceof ToServer.Inquiry inquiry) {
            contact.tell(new ToLeader.Testimony(contact.self(), inquiry.round(), heard.silences(inquiry.nodeIds())));
        }
    }

    private void heardFromLeader(ToServer.Status status) {
        parts.view().expect(status.sequence());
        boolean newLeader = contact.heard(status);
        if (newLeader) {
            writes.resendAll();
            leased.resend();
            confirmed.resend();
        }
        // What was sent to the entities of a server that has gone is lost.
        if (newLeader || !status.members().equals(members)) {
            members = status.members();
            submissions.resendAll();
        }
    }

    /** To be called every {@link #TICK}, by one thread. */
    public void tick() {
        long now = parts.ticker().millis();
        boolean searching = contact.serving() == null || contact.silence() > SEARCH_AFTER_MILLIS;
        if (searching || now - helloAt >= HELLO_MILLIS) {
            helloAt = now;
            sayHello();
        }
        if (contact.silence() > POLL_MILLIS && now - polledAt >= POLL_MILLIS) {
            polledAt = now;
            parts.view().poll();
        }
        submissions.tick();
        writes.tick();
        leased.tick();
        confirmed.tick();
        heard.forgetUnknown(parts.view().state());
    }

    private void sayHello() {
        View view = parts.view();
        parts.post()
                .toSingleton(new ToLeader.Hello(
                        contact.self(),
                        parts.self(),
                        view.snapshot().position().sequence(),
                        heard.drainNews(),
                        worker.working(),
                        takingWork && view.isOpen() ? parts.slots() : 0,
                        view.state().index(),
                        parts.ownJournalProblem().get().isPresent(),
                        !takingWork));
    }
}
