package muster.persistence.cassandra;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** Helpers for the results of asynchronous calls. */
public final class Stages {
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
            if (failure == null) {
                onResult.accept(result);
            } else {
                onFailure.accept(causeOf(failure));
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
