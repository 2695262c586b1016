package muster.actors.custody;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.actors.gateway.Submitter;
import muster.actors.membership.ActorPost;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.actors.wire.Post;
import muster.actors.wire.ToServer;
import muster.persistence.keys.KeySource;
import muster.persistence.keys.Keystore;
import muster.persistence.keys.RootKey;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ServerInfo;
import muster.protocol.journal.Origin;
import muster.protocol.settings.Keyring;
import muster.protocol.settings.KeyringCommand;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one server's keystore in step with the journal's keyring. On the leader it also rotates a key that has grown
 * old, and puts a new one to use once every server has it. All its work is done on one thread, which may block.
 */
public final class KeyKeeper {
    public static final Duration TICK = Duration.ofMillis(250);

    private static final Logger LOG = LoggerFactory.getLogger(KeyKeeper.class);
    private static final Origin LEADER = Origin.of("leader");
    private static final long ASK_EVERY_MILLIS = 1000;

    /** What a keeper is built from. */
    public record Parts(
            Keystore store,
            Post post,
            View view,
            Submitter submitter,
            Supplier<ClusterStatus> status,
            Ticker ticker,
            Executor thread,
            Duration longestUse) {}

    private final Parts parts;
    private final Keystore store;

    /** The keys that each server was last seen to have, while one is pending. */
    private final Map<String, Set<String>> rollCall = new HashMap<>();

    private @Nullable String proposed;
    private long askedAt = Ticker.NEVER;
    private CompletableFuture<?> underWay = CompletableFuture.completedFuture(null);

    public KeyKeeper(Parts parts) {
        this.parts = parts;
        store = parts.store();
    }

    private Keyring keyring() {
        return parts.view().state().settings().keyring();
    }

    /** Finds the keys that are still listed. What a removed one sealed reads as empty. */
    public KeySource forHistory() {
        return id -> keyring().lists(id) ? store.find(id) : null;
    }

    /** Makes a key and syncs it to disk. Blocks. */
    public String make() {
        RootKey key = RootKey.generate();
        store.add(key);
        return key.id();
    }

    /** Any thread may call it. */
    public void shareWith(String address) {
        parts.post()
                .toServer(address, new ToServer.Keys(parts.status().get().self().name(), store.all()));
    }

    /** Any thread may call it. */
    public void ask(String host, int serfPort) {
        parts.post()
                .toServer(
                        ActorPost.inboxAt(host, serfPort),
                        new ToServer.AskKeys(parts.post().self()));
    }

    /** Any thread may call it. */
    public void received(ToServer.Keys keys) {
        parts.thread().execute(() -> {
            Keyring keyring = keyring();
            boolean wasSeeking = store.isSeeking();
            try {
                keys.keys().stream()
                        .filter(key ->
                                keyring.lists(key.id()) || !keyring.keys().containsKey(key.id()))
                        .forEach(store::add);
            } catch (UncheckedIOException e) {
                LOG.error("{}", e.getMessage());
            }
            if (wasSeeking) {
                parts.view().poll();
            }
            if (due(keyring).findAny().isPresent()) {
                rollCall.put(
                        keys.server(), keys.keys().stream().map(RootKey::id).collect(Collectors.toSet()));
            }
        });
    }

    /** To be called every {@link #TICK}. */
    public void tick() {
        Keyring keyring = keyring();
        ClusterStatus status = parts.status().get();
        keyring.keys().keySet().stream()
                .filter(id -> !keyring.lists(id) && store.holds(id))
                .forEach(store::destroy);
        List<Keyring.Key> due = status.leads() ? due(keyring).toList() : List.of();
        if (due.isEmpty()) {
            rollCall.clear();
        }
        boolean lacking = store.isSeeking() || keyring.listed().anyMatch(key -> !store.holds(key.id()));
        long now = parts.ticker().millis();
        if ((lacking || !due.isEmpty()) && now - askedAt >= ASK_EVERY_MILLIS) {
            askedAt = now;
            peers(status).forEach(peer -> ask(peer.host(), peer.serfPort()));
        }
        if (status.leads() && underWay.isDone()) {
            lead(keyring, status, due)
                    .ifPresent(command ->
                            underWay = parts.submitter().submit(command, LEADER).toCompletableFuture());
        }
    }

    private Optional<KeyringCommand> lead(Keyring keyring, ClusterStatus status, List<Keyring.Key> due) {
        for (Keyring.Key key : due) {
            if (store.holds(key.id())
                    && peers(status)
                            .allMatch(peer ->
                                    rollCall.getOrDefault(peer.name(), Set.of()).contains(key.id()))) {
                return Optional.of(new KeyringCommand.Activate(key.id()));
            }
        }
        Instant now = parts.ticker().wall();
        boolean stale = !keyring.active().isEmpty()
                && keyring.keys().size() < Keyring.MOST_KEYS
                && keyring.listed()
                        .allMatch(key -> key.due().plus(parts.longestUse()).isBefore(now)
                                && !(key.state() == Keyring.State.PENDING && store.holds(key.id())));
        if (!stale) {
            return Optional.empty();
        }
        // While the journal is away each try fails at once, and must not leave another key behind.
        if (proposed == null || keyring.keys().containsKey(proposed) || !store.holds(proposed)) {
            proposed = make();
        }
        return Optional.of(new KeyringCommand.Add(proposed, now, false));
    }

    private Stream<Keyring.Key> due(Keyring keyring) {
        Instant now = parts.ticker().wall();
        return keyring.listed()
                .filter(key ->
                        key.state() == Keyring.State.PENDING && !key.due().isAfter(now))
                .sorted(Comparator.comparing(Keyring.Key::due));
    }

    /** A server that is away fetches the key when it is back. */
    private static Stream<ServerInfo> peers(ClusterStatus status) {
        return status.members().stream()
                .filter(ClusterStatus.Member::alive)
                .map(ClusterStatus.Member::server)
                .filter(server -> !server.equals(status.self()));
    }
}
