package muster.http.edge;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletionException;
import muster.protocol.entity.Refusal;
import org.jspecify.annotations.Nullable;

/** Ends a request with a status and a message in plain text. It is an answer, not a bug, so it has no stack trace. */
public final class ApiException extends RuntimeException {
    private final int status;

    public ApiException(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public static ApiException badRequest(String message) {
        return new ApiException(400, message);
    }

    public static ApiException notFound(String message) {
        return new ApiException(404, message);
    }

    /** Every refusal of access reads the same, so that none tells what exists. */
    public static ApiException forbidden() {
        return new ApiException(403, "Permission denied");
    }

    public static void requirePermission(boolean permitted) {
        if (!permitted) {
            throw forbidden();
        }
    }

    public static ApiException overloaded(String message) {
        return new ApiException(429, message);
    }

    /** The one place where an entity's refusal gets its status. */
    public static ApiException of(Refusal refusal) {
        int status = switch (refusal.code()) {
            case INVALID -> 400;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case CONFLICT, NO_CAPACITY, REVOKED -> 409;
            case TOO_LARGE -> 413;
            case OVERLOADED -> 429;
            case UNAVAILABLE -> 503;
        };
        return new ApiException(status, refusal.message());
    }

    /** The value, or a 404 that says "{@code what} not found". */
    public static <T> T found(@Nullable T value, String what) {
        if (value == null) {
            throw notFound(what + " not found");
        }
        return value;
    }

    /** The failure that a future was completed with, without the wrapper that dependent stages add. */
    public static Throwable causeOf(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null ? cause : failure;
    }

    public int status() {
        return status;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
