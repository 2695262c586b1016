package muster.protocol.view;

import muster.protocol.evaluation.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * Says that something happened to a job's allocations or nodes that no evaluation has seen. Since it is derived, a crash
 * between the happening and the evaluation loses nothing.
 *
 * @param index the latest such entry
 * @param cause the earliest such entry
 */
public record Attention(
        Trigger trigger, long index, long cause, @Nullable String nodeId) {}
