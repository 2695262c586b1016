package muster.actors.simulation;

import java.util.Random;
import muster.actors.entity.Desk;
import muster.actors.wire.Submit;
import muster.persistence.Stages;
import muster.persistence.plugin.EntityState;
import muster.persistence.plugin.SizedWrite;
import muster.protocol.entity.EntityId;

/** Does for a {@link Desk} what Pekko Persistence does in a server: persist, and recover after a failure. */
final class SimulatedEntity {
    private final EntityId id;
    private final SimulatedServer host;
    private final World world;
    private final Desk desk;
    private EntityState state;
    private boolean busy;

    SimulatedEntity(EntityId id, SimulatedServer host, World world) {
        this.id = id;
        this.host = host;
        this.world = world;
        desk = new Desk(id, host, new Random(world.random.nextLong()));
        state = EntityState.in(host.view.state(), id);
    }

    void receive(Submit submit) {
        desk.receive(submit);
        host.execute(this::decide);
    }

    private void decide() {
        SizedWrite write = busy ? null : desk.decide(state, host.view.state(), world.timeline.ticker.wall());
        if (write == null) {
            return;
        }
        busy = true;
        Stages.whenDone(
                host.gateway.journal().append(write),
                stored -> carryOn(() -> {
                    state = state.after(write.write());
                    desk.stored(write, host.view.state());
                }),
                failure -> carryOn(() -> {
                    state = EntityState.in(host.view.state(), id);
                    desk.failed(failure);
                }));
    }

    private void carryOn(Runnable conclusion) {
        host.execute(() -> {
            conclusion.run();
            busy = false;
            decide();
        });
    }
}
