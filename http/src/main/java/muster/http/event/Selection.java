package muster.http.event;

import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.http.edge.ApiException;

/** The topics that a reader asked for, each with the keys that it wants. */
final class Selection {
    private static final String ANY = "*";

    /** Topics of Nomad's for which there may be nothing to tell. Tools subscribe to them along with the others. */
    private static final Pattern SILENT =
            Pattern.compile("(?i)ACL(Token|Policy|Role|AuthMethod|BindingRule)|CSI(Volume|Plugin)|HostVolume|Operator");

    private final Map<Topic, Set<String>> keys = new EnumMap<>(Topic.class);

    /** Each item is {@code TOPIC} or {@code TOPIC:KEY}, and either part may be {@code *}. None means everything. */
    Selection(List<String> items) {
        for (String item : items.isEmpty() ? List.of(ANY) : items) {
            int colon = item.indexOf(':');
            String key = colon < 0 ? ANY : item.substring(colon + 1);
            named(colon < 0 ? item : item.substring(0, colon))
                    .forEach(topic -> keys.computeIfAbsent(topic, absent -> new HashSet<>())
                            .add(key));
        }
    }

    private static List<Topic> named(String name) {
        List<Topic> topics = Stream.of(Topic.values())
                .filter(topic -> name.equals(ANY) || name.equalsIgnoreCase(topic.label))
                .toList();
        if (topics.isEmpty() && !SILENT.matcher(name).matches()) {
            String known = Stream.of(Topic.values()).map(topic -> topic.label).collect(Collectors.joining(", "));
            throw ApiException.badRequest("unknown topic \"%s\": expected * or one of %s".formatted(name, known));
        }
        return topics;
    }

    Set<Topic> topics() {
        return keys.keySet();
    }

    boolean wants(Notice notice) {
        Set<String> wanted = keys.get(notice.topic());
        return wanted != null && (wanted.contains(ANY) || !Collections.disjoint(wanted, notice.keys()));
    }
}
