package muster.protocol.spec.task;

import org.jspecify.annotations.Nullable;

public record TaskSchedule(@Nullable Window cron) {

    public record Window(String start, String end, String timezone) {}
}
