package muster.actors;

import java.nio.file.Path;
import java.time.Duration;

/**
 * Where a server keeps the journal's keys.
 *
 * @param longestUse the age at which a key is rotated
 */
public record KeySettings(Path folder, Duration longestUse) {
    public static final Duration USUAL_USE = Duration.ofDays(30);
}
