package muster.persistence.plugin;

import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.setup.Setup;

/** Gives an actor system the backend of its plugins, which Pekko itself constructs. */
public final class JournalSetup extends Setup {
    private final JournalBackend backend;

    public JournalSetup(JournalBackend backend) {
        this.backend = backend;
    }

    static JournalBackend backendOf(ActorSystem system) {
        return system.settings()
                .setup()
                .get(JournalSetup.class)
                .orElseThrow(() -> new IllegalStateException("the actor system was created without a JournalSetup"))
                .backend;
    }
}
