package muster.client.servers;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import muster.protocol.tls.Handshake;
import org.jspecify.annotations.Nullable;

/** The servers that a client knows, configured or learned, and the one that it is using. */
public final class ServerList {
    private static final int MOST_LEARNED = 32;

    private final @Nullable Handshake tls;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private List<ServerAddress> configured = List.of();
    private List<ServerAddress> learned = List.of();
    private volatile List<ServerAddress> all = List.of();
    private volatile @Nullable ServerAddress current;

    /** @param tls how the servers are dialled, or null for in the clear */
    public ServerList(@Nullable Handshake tls) {
        this.tls = tls;
    }

    /** Not yet connected. */
    public ServerConnection connectionTo(ServerAddress server) {
        return new ServerConnection(server, tls);
    }

    /** Runs after the list or the server in use has changed. */
    void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** A list of the same servers, now and later, that chooses among them by itself. */
    public ServerList mirror() {
        ServerList mirror = new ServerList(tls);
        Runnable copy = () -> mirror.change(() -> mirror.configured = all);
        onChange(copy);
        copy.run();
        return mirror;
    }

    public void configure(List<String> addresses) {
        List<ServerAddress> parsed =
                addresses.stream().map(ServerAddress::parse).toList();
        change(() -> configured = parsed);
    }

    /** Only a list that is known to be whole makes the client forget a server. */
    void learn(List<String> addresses, boolean whole) {
        List<ServerAddress> parsed =
                addresses.stream().limit(MOST_LEARNED).map(ServerAddress::parse).toList();
        if (!parsed.isEmpty()) {
            change(() -> learned = whole
                    ? parsed
                    : Stream.concat(learned.stream(), parsed.stream())
                            .distinct()
                            .limit(MOST_LEARNED)
                            .toList());
        }
    }

    synchronized ServerMemory.Known known() {
        return new ServerMemory.Known(
                configured.stream().map(ServerAddress::toString).toList(),
                learned.stream().map(ServerAddress::toString).toList());
    }

    public List<ServerAddress> all() {
        return all;
    }

    public ServerAddress current() throws IOException {
        ServerAddress server = current;
        if (server == null) {
            throw new IOException("no server is configured");
        }
        return server;
    }

    boolean isCurrent(ServerAddress server) {
        return server.equals(current);
    }

    synchronized ServerAddress after(ServerAddress server) {
        return all.isEmpty() ? server : all.get((all.indexOf(server) + 1) % all.size());
    }

    /** Moves on to the next server, unless another caller already has. */
    public void failed(ServerAddress server) {
        change(() -> {
            if (isCurrent(server)) {
                current = after(server);
            }
        });
    }

    private void change(Runnable edit) {
        boolean changed;
        synchronized (this) {
            List<ServerAddress> before = all;
            ServerAddress used = current;
            edit.run();
            all = Stream.concat(configured.stream(), learned.stream())
                    .distinct()
                    .toList();
            if (current == null || !all.contains(current)) {
                // At random, so that clients spread over the servers.
                current = all.isEmpty()
                        ? null
                        : all.get(ThreadLocalRandom.current().nextInt(all.size()));
            }
            changed = !all.equals(before) || !Objects.equals(current, used);
        }
        if (changed) {
            listeners.forEach(Runnable::run);
        }
    }
}
