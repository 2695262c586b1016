package muster.actors.membership;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import muster.actors.wire.LeaderMessage;
import muster.actors.wire.Post;
import muster.actors.wire.Submit;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.actors.wire.Wire;
import org.apache.pekko.actor.ActorPaths;
import org.apache.pekko.actor.ActorRefProvider;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.DispatcherSelector;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.jspecify.annotations.Nullable;

/** Sends through whichever actor system the server has now. Between two of them, messages are dropped. */
public final class ActorPost implements Post {
    /** Each rejoin of any server makes a new address, so the cache of resolved ones is emptied now and then. */
    private static final int MOST_ADDRESSES = 256;

    private record Routes(
            ActorRefResolver resolver,
            ActorRefProvider provider,
            String self,
            Consumer<ToServer> receiver,
            ActorRef<LeaderMessage> singleton,
            ActorRef<Submit> entities,
            AppendQueue appends,
            Map<String, ActorRef<Wire>> resolved) {
        /**
         * By path, since resolving the text would go through a cache that Pekko keeps for each thread. The callers'
         * threads outlive the actor system, and would keep every ended one in memory.
         */
        ActorRef<Wire> resolve(String address) {
            return Adapter.toTyped(provider.resolveActorRef(ActorPaths.fromString(address)));
        }
    }

    private volatile @Nullable Routes routes;
    private volatile String leaderAddress = "";

    void connect(
            ActorSystem<?> system,
            ActorRef<ToServer> inbox,
            Consumer<ToServer> receiver,
            ActorRef<LeaderMessage> singleton,
            ActorRef<Submit> entities) {
        ActorRefResolver resolver = ActorRefResolver.get(system);
        ActorRefProvider provider = ((ExtendedActorSystem) system.classicSystem()).provider();
        routes = new Routes(
                resolver,
                provider,
                resolver.toSerializationFormat(inbox),
                receiver,
                singleton,
                entities,
                new AppendQueue(
                        system.dispatchers().lookup(DispatcherSelector.fromConfig("muster.entity-dispatcher")),
                        this::send),
                new ConcurrentHashMap<>());
    }

    /** The singleton can arrive just as this server drops out of the cluster. */
    void seat(ActorRef<LeaderMessage> leader) {
        Routes current = routes;
        leaderAddress = current == null ? "" : current.resolver().toSerializationFormat(leader);
    }

    /** Where the server at that serf port receives, in whichever actor system it has now. */
    public static String inboxAt(String host, int port) {
        return "pekko://muster@%s:%d/system/inbox"
                .formatted(host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host, port);
    }

    void disconnect() {
        routes = null;
    }

    @Override
    public String self() {
        Routes current = routes;
        return current == null ? "" : current.self();
    }

    @Override
    public String leaderAddress() {
        return leaderAddress;
    }

    @Override
    public void toSingleton(ToLeader message) {
        Routes current = routes;
        if (current != null) {
            current.singleton().tell(message);
        }
    }

    @Override
    public void toLeader(String address, ToLeader message) {
        Routes current = routes;
        if (current != null && message instanceof ToLeader.Append append) {
            current.appends().add(address, append);
        } else {
            send(address, message);
        }
    }

    @Override
    public void toServer(String address, ToServer message) {
        Routes current = routes;
        // These are frequent and only complete or queue something, so within a server they skip the inbox's thread.
        boolean light = message instanceof ToServer.Answer
                || message instanceof ToServer.Settled
                || message instanceof ToServer.Delivery;
        if (light && current != null && current.self().equals(address)) {
            current.receiver().accept(message);
        } else {
            send(address, message);
        }
    }

    @Override
    public void toEntity(Submit message) {
        Routes current = routes;
        if (current != null) {
            current.entities().tell(message);
        }
    }

    private void send(String address, Wire message) {
        Routes current = routes;
        if (current == null || address.isEmpty()) {
            return;
        }
        if (current.resolved().size() > MOST_ADDRESSES) {
            current.resolved().clear();
        }
        current.resolved().computeIfAbsent(address, current::resolve).tell(message);
    }
}
