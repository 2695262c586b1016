package muster.protocol.entity;

import java.util.List;
import muster.protocol.acl.AccessEvent;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.catalog.CatalogEvent;
import muster.protocol.deployment.DeploymentEvent;
import muster.protocol.evaluation.EvaluationEvent;
import muster.protocol.job.JobEvent;
import muster.protocol.journal.LeaderElected;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.kv.KvEvent;
import muster.protocol.node.NodeEvent;
import muster.protocol.row.Row;
import muster.protocol.schema.Families;
import muster.protocol.settings.RootKeyChanged;
import muster.protocol.settings.SettingsEvent;
import muster.protocol.userevent.UserEventFired;
import muster.protocol.variable.VariableEvent;
import muster.protocol.watch.WatchEvent;
import org.jspecify.annotations.Nullable;

/**
 * A fact about one entity, whose state is of type {@code S}. An absent entity's state is null. Events are stored, so
 * their components are only ever appended to.
 */
@Families({
    LeaderElected.class,
    JobEvent.class,
    EvaluationEvent.class,
    DeploymentEvent.class,
    NodeEvent.class,
    AllocationEvent.class,
    WatchEvent.class,
    VariableEvent.class,
    SettingsEvent.class,
    RootKeyChanged.class,
    SnapshotRestored.class,
    KvEvent.class,
    UserEventFired.class,
    CatalogEvent.class,
    AccessEvent.class
})
public interface Event<S> {

    Class<S> stateType();

    @Nullable
    S evolve(@Nullable S state);

    /** The rows that this event creates, changes or removes. The view adds the rows that it derives from them. */
    List<Row> touches(EntityId entity);

    /** One line for the audit log. */
    String summary();

    /** The name under which the audit log lists this event. */
    default String type() {
        return getClass().getSimpleName();
    }

    /** Evolves a state whose type is known only when the program runs. */
    default @Nullable S evolveAny(@Nullable Object state) {
        return evolve(stateType().cast(state));
    }
}
