package muster.protocol.acl;

import java.time.Instant;

/** Can be exchanged once for a token, so that the token's secret need not appear in a URL. */
public record OneTimeToken(String secretHash, String accessor, Instant expires) {}
