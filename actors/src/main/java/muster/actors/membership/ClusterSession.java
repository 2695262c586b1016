package muster.actors.membership;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import muster.actors.entity.Shards;
import muster.actors.leader.Court;
import muster.actors.leader.LeaderActor;
import muster.actors.time.Ticker;
import muster.actors.wire.LeaderMessage;
import muster.actors.wire.ToServer;
import muster.persistence.lease.RecordStore;
import muster.persistence.plugin.JournalBackend;
import muster.persistence.plugin.JournalSetup;
import muster.protocol.control.ServerInfo;
import muster.protocol.tls.Handshake;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.DispatcherSelector;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.typed.ClusterSingleton;
import org.apache.pekko.cluster.typed.SingletonActor;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One actor system of a server, with its shard region and its candidate for leader. A rejoin replaces it. */
public final class ClusterSession implements LeaderActor.Host {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterSession.class);
    private static final Duration LEAVE_PATIENCE = Duration.ofSeconds(8);
    private static final Duration HAND_OVER_PATIENCE = Duration.ofSeconds(1);
    private static final Duration END_PATIENCE = Duration.ofSeconds(10);

    private final ActorSystem<ToServer> system;
    private final PekkoCluster cluster;
    private final ActorPost post;
    private final Tenure tenure;

    /** Blocks until the port is bound. The court's seat must be the tenure. */
    public ClusterSession(
            String bindHost,
            @Nullable Handshake tls,
            Court court,
            Tenure tenure,
            ActorPost post,
            JournalBackend journal,
            Consumer<ToServer> receiver) {
        this.post = post;
        this.tenure = tenure;
        Behavior<ToServer> inbox = Behaviors.<ToServer>supervise(Behaviors.receiveMessage(message -> {
                    receiver.accept(message);
                    return Behaviors.same();
                }))
                .onFailure(SupervisorStrategy.resume());
        ActorSystemSetup setup = ActorSystemSetup.create(
                BootstrapSetup.create(configFor(court.self(), bindHost, tls != null)), new JournalSetup(journal));
        system = ActorSystem.create(
                Behaviors.ignore(),
                "muster",
                tls == null ? setup : setup.and(SSLEngineProviderSetup.create(any -> new RemotingTls(tls))));
        cluster = new PekkoCluster(system);
        ActorRef<LeaderMessage> singleton = ClusterSingleton.get(system)
                .init(SingletonActor.of(LeaderActor.create(court, this), "leader")
                        .withStopMessage(LeaderActor.Signal.RESIGN)
                        .withProps(DispatcherSelector.fromConfig("muster.leader-dispatcher")));
        post.connect(
                system,
                system.systemActorOf(inbox, "inbox", DispatcherSelector.fromConfig("muster.inbox-dispatcher")),
                receiver,
                singleton,
                Shards.start(system, post, court.view()::state, court.ticker()));
    }

    private static Config configFor(ServerInfo self, String bindHost, boolean secured) {
        return ConfigFactory.parseMap(Map.of(
                        "pekko.remote.artery.transport",
                        secured ? "tls-tcp" : "tcp",
                        "pekko.remote.artery.canonical.hostname",
                        self.host().contains(":") && !self.host().startsWith("[")
                                ? "[" + self.host() + "]"
                                : self.host(),
                        "pekko.remote.artery.canonical.port",
                        self.serfPort(),
                        "pekko.remote.artery.bind.hostname",
                        bindHost))
                .withFallback(ConfigFactory.load("muster-cluster"));
    }

    /** Blocks for as long as this actor system can stay in the cluster, and returns why it no longer can. */
    public String run(RecordStore store, LongSupplier leaderSilence) throws InterruptedException {
        return tenure.run(cluster, store, leaderSilence);
    }

    @Override
    public void seated(ActorRef<LeaderMessage> leader, Runnable onRenewal) {
        post.seat(leader);
        tenure.onRenewal(onRenewal);
    }

    @Override
    public void resigned() {
        tenure.handOver();
    }

    /** Moves this server's shards and the leadership to the others, as far as they answer in time. Blocks. */
    public void leave() throws InterruptedException {
        tenure.leave();
        if (hasHeirs()) {
            Future<?> left = CoordinatedShutdown.get(system)
                    .runAll(CoordinatedShutdown.clusterLeavingReason())
                    .toCompletableFuture();
            long until = Ticker.SYSTEM.millis() + LEAVE_PATIENCE.toMillis();
            while (!left.isDone() && hasHeirs() && Ticker.SYSTEM.millis() < until) {
                Thread.sleep(10);
            }
        }
        end();
        tenure.handOver();
        if (!tenure.awaitHandOver(HAND_OVER_PATIENCE)) {
            LOG.warn("the cluster record could not be given up, so the next leader waits for its lease to end");
        }
        tenure.abandon("the server is shutting down");
    }

    private boolean hasHeirs() {
        return cluster.hasHeirs() && tenure.journalProblem().isEmpty();
    }

    /** Stops at once, without a word to the others. Blocks until the port is free. */
    public void end() throws InterruptedException {
        post.disconnect();
        system.terminate();
        try {
            system.getWhenTerminated().toCompletableFuture().get(END_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            LOG.warn("the actor system did not stop within {} s: {}", END_PATIENCE.toSeconds(), e.toString());
        }
    }
}
