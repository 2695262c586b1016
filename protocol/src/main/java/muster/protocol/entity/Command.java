package muster.protocol.entity;

import muster.protocol.acl.AccessCommand;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.catalog.CatalogCommand;
import muster.protocol.deployment.DeploymentCommand;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.job.JobCommand;
import muster.protocol.journal.RestoreSnapshot;
import muster.protocol.kv.KvCommand;
import muster.protocol.node.NodeCommand;
import muster.protocol.schema.Families;
import muster.protocol.settings.KeyringCommand;
import muster.protocol.settings.SettingsCommand;
import muster.protocol.userevent.FireUserEvent;
import muster.protocol.variable.VariableCommand;
import muster.protocol.watch.WatchCommand;
import org.jspecify.annotations.Nullable;

/** A request to one entity, whose state is of type {@code S}. It may be refused. */
@Families({
    JobCommand.class,
    EvaluationCommand.class,
    DeploymentCommand.class,
    NodeCommand.class,
    AllocationCommand.class,
    WatchCommand.class,
    VariableCommand.class,
    SettingsCommand.class,
    KeyringCommand.class,
    RestoreSnapshot.class,
    KvCommand.class,
    FireUserEvent.class,
    CatalogCommand.class,
    AccessCommand.class
})
public interface Command<S> {

    Class<S> stateType();

    EntityId entity();

    Decision<S> decide(@Nullable S state, Circumstances circumstances);

    /** Decides on a state whose type is known only when the program runs. */
    default Decision<S> decideAny(@Nullable Object state, Circumstances circumstances) {
        return decide(stateType().cast(state), circumstances);
    }
}
