package muster.protocol.control;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import muster.protocol.entity.Command;
import muster.protocol.entity.Outcome;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.fold.ViewUpdate;
import muster.protocol.journal.Origin;
import muster.protocol.spec.JobSpec;
import muster.protocol.view.ClusterState;

/** The cluster as one server offers it to its HTTP routes. No method blocks. */
public interface ControlPlane {

    /** This server's view, as it is now. */
    ClusterState view();

    /**
     * Calls the listener after each step of the view, in order, on the thread that folds: it must only hand the update
     * on. Running the result ends the calls.
     */
    Runnable listen(Consumer<ViewUpdate> listener);

    /** A view that is as fresh as asked. Fails with {@link UnavailableException}. */
    CompletionStage<ClusterState> read(Consistency consistency);

    /**
     * Carries a command out once, whatever fails over meanwhile. By the time the outcome is known, {@link #view()}
     * includes it. Never fails: trouble is a {@link Refusal}.
     */
    CompletionStage<Outcome> submit(Command<?> command, Origin origin);

    /** Notes that a node was heard, with or without a leader, and returns the time within which to hear it again. */
    Duration heartbeat(String nodeId);

    /** Tells the leader that a session was renewed, or the lock of the variable with this key. A {@link #read} that follows and succeeds shows that it has heard. */
    void renewSession(String sessionId);

    ClusterStatus status();

    History history();

    Operations operations();

    /** What registering the job would do. */
    CompletionStage<PlanPreview> preview(JobSpec spec);

    /** Removes everything that has ended, however lately. */
    CompletionStage<Void> collectGarbage();

    List<Reading> readings();
}
