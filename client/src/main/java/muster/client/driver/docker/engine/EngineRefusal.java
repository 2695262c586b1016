package muster.client.driver.docker.engine;

import java.io.IOException;

/** The engine was reached, and answered with an error. */
public final class EngineRefusal extends IOException {
    private static final long serialVersionUID = 1;

    private final int status;

    EngineRefusal(int status, String message) {
        super(message);
        this.status = status;
    }

    public boolean isAbsence() {
        return status == 404;
    }

    /** Whether the same request would be refused again. */
    public boolean isBadRequest() {
        return status == 400;
    }
}
