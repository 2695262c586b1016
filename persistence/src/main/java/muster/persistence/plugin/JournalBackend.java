package muster.persistence.plugin;

import java.util.concurrent.CompletionStage;
import muster.protocol.view.ClusterState;

/** What the two plugins need of their server. */
public interface JournalBackend {

    /** Hands a write to the sequencer, and completes when this server's view includes it. */
    CompletionStage<Void> append(SizedWrite write);

    /** This server's view, once it has been loaded. */
    CompletionStage<ClusterState> view();
}
