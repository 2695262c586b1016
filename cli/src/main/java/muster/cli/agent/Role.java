package muster.cli.agent;

import java.util.concurrent.CompletableFuture;
import muster.cli.config.AgentConfig;

/** One running part of an agent: its journal, its server or its client. */
interface Role extends AutoCloseable {
    /** What a start is waiting for until {@link #ready}, in words that follow "waiting for". */
    String awaited();

    /** Fails if the role never will be. */
    CompletableFuture<?> ready();

    /** Takes over the settings that can change while it runs. */
    default void reload(AgentConfig config) {}

    @Override
    void close();
}
