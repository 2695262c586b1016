package muster.protocol.journal;

import muster.protocol.entity.Command;

/** A command on its way to its entity. */
public record Submission(CommandId id, Origin origin, Command<?> command) {}
