package muster.persistence;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Helpers for the results of asynchronous calls. */
public final class Stages {
    private static final Logger LOG = LoggerFactory.getLogger(Stages.class);

    private Stages() {}

    /** Blocks for the result, and throws its failure as it was thrown. */
    public static <T> T await(CompletionStage<T> stage) {
        try {
            return stage.toCompletableFuture().join();
        } catch (CompletionException e) {
            throw causeOf(e) instanceof RuntimeException thrown ? thrown : e;
        }
    }

    /** Calls one of the two when the stage ends. */
    public static <T> void whenDone(CompletionStage<T> stage, Consumer<T> onResult, Consumer<Throwable> onFailure) {
        stage.whenComplete((result, failure) -> {
            try {
                if (failure == null) {
                    onResult.accept(result);
                } else {
                    onFailure.accept(causeOf(failure));
                }
            } catch (RuntimeException e) {
                // Nobody looks at the stage that this would fail.
                LOG.error("a callback failed", e);
            }
        });
    }

    public static Throwable causeOf(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    public static String messageOf(Throwable failure) {
        Throwable cause = causeOf(failure);
        return requireNonNullElse(cause.getMessage(), cause.toString());
    }
}
