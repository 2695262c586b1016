package muster.cli.api;

import java.io.IOException;
import muster.cli.terminal.CommandFailure;

/** The agent refused a request, or could not be reached. */
public final class ApiFailure extends CommandFailure {
    private static final int UNREACHABLE = 0;

    private final int status;

    ApiFailure(int status, String body) {
        super("%s (HTTP %d)".formatted(body.isBlank() ? "the agent refused the request" : body.strip(), status));
        this.status = status;
    }

    ApiFailure(String message, IOException cause) {
        super(message, cause);
        this.status = UNREACHABLE;
    }

    public boolean isNotFound() {
        return status == 404;
    }

    public boolean isForbidden() {
        return status == 403;
    }

    public boolean isUnreachable() {
        return status == UNREACHABLE;
    }

    public boolean isConflict() {
        return status == 409;
    }

    /** Whether a restart, a failover or overload would explain it. */
    public boolean mayPass() {
        return status == UNREACHABLE || status == 429 || status == 502 || status == 503 || status == 504;
    }
}
