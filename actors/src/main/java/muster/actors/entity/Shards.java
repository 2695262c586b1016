package muster.actors.entity;

import java.util.function.Supplier;
import muster.actors.time.Ticker;
import muster.actors.wire.EntityMessage;
import muster.actors.wire.Post;
import muster.actors.wire.Submit;
import muster.protocol.entity.EntityId;
import muster.protocol.view.ClusterState;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.DispatcherSelector;
import org.apache.pekko.cluster.sharding.typed.ShardingMessageExtractor;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;

/** Spreads the entities of every kind over the servers. One region serves them all, so one coordinator fails over. */
public final class Shards extends ShardingMessageExtractor<Submit, EntityMessage> {
    /** Every server must agree on it. Each shard costs a round of the coordinator after a failover. */
    private static final int COUNT = 24;

    private static final EntityTypeKey<EntityMessage> TYPE = EntityTypeKey.create(EntityMessage.class, "entity");

    private Shards() {}

    public static ActorRef<Submit> start(ActorSystem<?> system, Post post, Supplier<ClusterState> view, Ticker ticker) {
        return ClusterSharding.get(system)
                .init(Entity.of(
                                TYPE,
                                context ->
                                        EntityActor.create(EntityId.parse(context.getEntityId()), post, view, ticker))
                        .withEntityProps(DispatcherSelector.sameAsParent())
                        .withStopMessage(EntityActor.Signal.RETIRE)
                        .withMessageExtractor(new Shards()));
    }

    @Override
    public String entityId(Submit message) {
        return message.submission().command().entity().toString();
    }

    @Override
    public String shardId(String entityId) {
        return String.valueOf(Math.floorMod(entityId.hashCode(), COUNT));
    }

    @Override
    public EntityMessage unwrapMessage(Submit message) {
        return message;
    }
}
