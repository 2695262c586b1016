package muster.http.event;

import static muster.protocol.acl.Capability.READ;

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
import muster.http.edge.Request;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Visible;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;

/** The topics that a reader asked for, each with the keys that it wants. */
final class Selection {
    private static final String ANY = "*";

    /** Topics of Nomad's for which there may be nothing to tell. Tools subscribe to them along with the others. */
    private static final Pattern SILENT =
            Pattern.compile("(?i)ACL(AuthMethod|BindingRule)|CSI(Volume|Plugin)|HostVolume|Operator");

    private final Map<Topic, Set<String>> keys = new EnumMap<>(Topic.class);

    private final Visible visible;
    private final Permissions may;
    private boolean refused;

    /**
     * Each item is {@code TOPIC} or {@code TOPIC:KEY}, and either part may be {@code *}. None means everything that the
     * caller may hear of.
     */
    Selection(List<String> items, String namespace, Permissions may) {
        this.may = may;
        visible = Visible.only(namespace);
        for (String item : items.isEmpty() ? List.of(ANY) : items) {
            int colon = item.indexOf(':');
            String key = colon < 0 ? ANY : item.substring(colon + 1);
            List<Topic> named = named(colon < 0 ? item : item.substring(0, colon));
            List<Topic> open = named.stream()
                    .filter(topic -> topic.isOpenTo(may, namespace))
                    .toList();
            refused |= open.isEmpty() && !named.isEmpty();
            open.forEach(topic ->
                    keys.computeIfAbsent(topic, absent -> new HashSet<>()).add(key));
        }
    }

    static Selection of(Request request, Permissions may) {
        return new Selection(
                request.parameters().all("topic"),
                Namespaces.meansAll(request) ? Namespaces.ALL : Namespaces.of(request),
                may);
    }

    /** Whether each item names something that the caller may hear of. */
    boolean isPermitted() {
        return may.isManagement() || !(refused || keys.isEmpty());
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
        if (wanted != null && notice.keys().isEmpty()) {
            return true;
        }
        return wanted != null
                && (wanted.contains(ANY) || !Collections.disjoint(wanted, notice.keys()))
                && isVisible(notice);
    }

    private boolean isVisible(Notice notice) {
        if (notice.topic() == Topic.NODE_POOL) {
            return may.allows(Realm.NODE_POOL, notice.keys().get(0), READ);
        }
        return notice.namespace().isEmpty()
                || (visible.test(notice.namespace()) && notice.topic().isOpenTo(may, notice.namespace()));
    }
}
