package muster.cli.process;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.StringJoiner;

/** Words a log event as text, or as one line of JSON with the keys of Nomad's. */
public final class LogLines extends LayoutBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "yyyy-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT)
            .withZone(ZoneId.systemDefault());

    private final boolean json;
    private final boolean located;

    /** A location is known only on the thread that logs. */
    public LogLines(boolean json, boolean located) {
        this.json = json;
        this.located = located;
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        String time = TIME.format(event.getInstant());
        String module = event.getLoggerName().substring(event.getLoggerName().lastIndexOf('.') + 1);
        String message = String.valueOf(event.getFormattedMessage());
        String place = located ? placeOf(event) : "";
        String trace = ThrowableProxyUtil.asString(event.getThrowableProxy());
        if (!json) {
            // Indented, so that no name that a user chose can pass for a line of its own.
            return "%s %-5s %s: %s\n%s"
                    .formatted(
                            time,
                            event.getLevel(),
                            place.isEmpty() ? module : place,
                            message.replace("\n", "\n  "),
                            trace);
        }
        StringJoiner line = new StringJoiner(",", "{", "}\n");
        line.add(field("@timestamp", time))
                .add(field("@level", event.getLevel().toString().toLowerCase(Locale.ROOT)))
                .add(field("@module", module))
                .add(field("@message", message));
        if (!place.isEmpty()) {
            line.add(field("@caller", place));
        }
        if (!trace.isEmpty()) {
            line.add(field("error", trace.stripTrailing()));
        }
        return line.toString();
    }

    private static String placeOf(ILoggingEvent event) {
        StackTraceElement[] callers = event.getCallerData();
        return callers.length == 0 ? "" : callers[0].getFileName() + ":" + callers[0].getLineNumber();
    }

    private static String field(String name, String value) {
        return "\"%s\":\"%s\""
                .formatted(name, String.valueOf(JsonStringEncoder.getInstance().quoteAsString(value)));
    }
}
