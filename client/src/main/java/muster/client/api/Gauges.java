package muster.client.api;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/** One scrape's measurements, under Nomad's names, rendered as its JSON or for Prometheus. */
final class Gauges {
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss '+0000 UTC'").withZone(ZoneOffset.UTC);

    private record Gauge(String name, double value, SortedMap<String, String> labels) {}

    private record Summary(
            String timestamp, List<Gauge> gauges, List<Gauge> points, List<Gauge> counters, List<Gauge> samples) {}

    private final SortedMap<String, List<Gauge>> byName = new TreeMap<>();

    void add(String prefix, SortedMap<String, String> labels, Map<String, Number> values) {
        values.forEach((suffix, value) -> byName.computeIfAbsent("nomad." + prefix + suffix, name -> new ArrayList<>())
                .add(new Gauge("nomad." + prefix + suffix, value.doubleValue(), labels)));
    }

    Record json() {
        List<Gauge> all = byName.values().stream().flatMap(List::stream).toList();
        return new Summary(TIMESTAMP.format(Instant.now()), all, List.of(), List.of(), List.of());
    }

    String prometheus() {
        StringBuilder text = new StringBuilder();
        byName.forEach((dotted, gauges) -> {
            String name = dotted.replace('.', '_');
            text.append("# TYPE ").append(name).append(" gauge\n");
            for (Gauge gauge : gauges) {
                StringJoiner labels = new StringJoiner(",", "{", "}").setEmptyValue("");
                gauge.labels().forEach((key, value) -> labels.add(key + "=\"" + escape(value) + "\""));
                text.append(name)
                        .append(labels)
                        .append(' ')
                        .append(gauge.value())
                        .append('\n');
            }
        });
        return text.toString();
    }

    private static String escape(String value) {
        return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }
}
