package muster.client.task.hook;

import java.io.IOException;
import muster.protocol.allocation.TaskEvent;
import org.jspecify.annotations.Nullable;

/** A hook failed in a way that may pass, so the task's restart policy decides what follows. */
public final class RecoverableFailure extends IOException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable TaskEvent event;

    /** Shown as a "Setup Failure". */
    public RecoverableFailure(String problem) {
        super(problem);
        event = null;
    }

    /** Shown as this event. */
    public RecoverableFailure(TaskEvent event) {
        super(event.message());
        this.event = event;
    }

    public @Nullable TaskEvent event() {
        return event;
    }
}
