package muster.actors.wire;

import muster.protocol.journal.Submission;
import muster.protocol.schema.Variant;

/** A command for an entity, and the address of the server that wants its outcome. */
@Variant(1)
public record Submit(Submission submission, String replyTo) implements Wire, EntityMessage {}
