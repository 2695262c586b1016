package muster.protocol.allocation;

import java.time.Instant;
import java.util.SortedMap;

/**
 * One line of a task's history.
 *
 * @param type as Nomad names it, such as {@code Started}
 * @param details under Nomad's keys, such as {@code exit_code} and {@code signal}
 */
public record TaskEvent(
        String type, Instant time, String message, boolean failsTask, SortedMap<String, String> details) {}
