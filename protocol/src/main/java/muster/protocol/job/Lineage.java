package muster.protocol.job;

import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;

/** How a job that was dispatched or launched by a schedule came about. */
public record Lineage(
        JobId parent, boolean dispatched, @Sensitive Bytes payload, String idempotencyToken) {}
