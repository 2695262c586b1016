package muster.actors.wire;

import muster.protocol.schema.Families;

/** A message between servers. Any of them may be lost; senders repeat what matters. */
@Families({Submit.class, ToLeader.class, ToServer.class})
public interface Wire {}
