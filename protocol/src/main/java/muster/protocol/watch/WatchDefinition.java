package muster.protocol.watch;

import muster.protocol.schema.Sensitive;
import org.jspecify.annotations.Nullable;

/**
 * What a user asks a watch to do.
 *
 * @param webhookUrl where results are posted, if anywhere. It may carry a credential.
 */
public record WatchDefinition(
        WatchTarget target, @Sensitive @Nullable String webhookUrl) {}
