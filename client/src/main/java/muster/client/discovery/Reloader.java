package muster.client.discovery;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Has the whole agent read its configuration again. */
public interface Reloader {
    /** Completes with why the configuration was refused, or with nothing once it is applied. */
    CompletableFuture<Optional<String>> reload();
}
