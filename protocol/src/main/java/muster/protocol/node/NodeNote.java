package muster.protocol.node;

import java.time.Instant;

/** One line of a node's recent history. Nomad calls it a node event. */
public record NodeNote(Instant time, String subsystem, String message) {}
