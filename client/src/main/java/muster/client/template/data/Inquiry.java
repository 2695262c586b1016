package muster.client.template.data;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import muster.client.template.value.ValueException;
import muster.protocol.agent.TemplateQuery;
import muster.protocol.schema.Bytes;

/** What one template reads from the servers, rendering after rendering. One thread at a time may use it. */
public final class Inquiry implements Source {
    private static final int MOST_TOPICS = 4096;

    private final Feed feed;
    private final Runnable listener;
    private Set<Feed.Topic> topics = new HashSet<>();
    private Set<Feed.Topic> earlierTopics = Set.of();
    private String token = "";
    private final Map<TemplateQuery, Document> answers = new HashMap<>();
    private final List<Bytes> inputs = new ArrayList<>();
    private final SortedSet<String> absent = new TreeSet<>();
    private final SortedSet<String> unanswered = new TreeSet<>();
    /** A deleted key keeps its last value, so that it does not hold back the rest of a file that was rendered. */
    private final Map<TemplateQuery, Bytes> lastPresent = new HashMap<>();

    /** Makes one that runs the listener, which must not block, when something that it has read changes. */
    public Inquiry(Feed feed, Runnable listener) {
        this.feed = feed;
        this.listener = listener;
    }

    public void begin(String currentToken) {
        token = currentToken;
        earlierTopics = topics;
        topics = new HashSet<>();
        inputs.clear();
        absent.clear();
        unanswered.clear();
    }

    /** Stops following what this rendering did not read. */
    public void end() {
        feed.release(
                earlierTopics.stream().filter(topic -> !topics.contains(topic)).toList(), listener);
        earlierTopics = Set.of();
        lastPresent.keySet().retainAll(answers.keySet());
        answers.clear();
    }

    public void close() {
        begin("");
        end();
    }

    @Override
    public Document read(TemplateQuery query) {
        Document known = answers.get(query);
        if (known != null) {
            return known;
        }
        if (topics.size() >= MOST_TOPICS) {
            throw new ValueException(
                    "a template may read at most %d keys, services and variables".formatted(MOST_TOPICS));
        }
        Feed.Topic topic = new Feed.Topic(query, token);
        topics.add(topic);
        Feed.Reading reading = feed.read(topic, listener);
        Document answer = Document.NOTHING;
        if (reading == null) {
            unanswered.add(describe(query));
        } else if (!reading.refusal().isEmpty()) {
            absent.add(describe(query) + ": " + reading.refusal());
            lastPresent.remove(query);
        } else {
            answer = Document.parse(reading.json());
            inputs.add(Bytes.sha256(Bytes.utf8(query.toString()), reading.json()));
            if (!answer.isEmpty()) {
                lastPresent.put(query, reading.json());
            }
        }
        answers.put(query, answer);
        return answer;
    }

    @Override
    public Document require(TemplateQuery query) {
        Document answer = read(query);
        Bytes earlier = lastPresent.get(query);
        if (!answer.isEmpty() || earlier != null) {
            return answer.isEmpty() ? Document.parse(requireNonNull(earlier)) : answer;
        }
        String name = describe(query);
        if (!unanswered.contains(name)
                && absent.subSet(name, name + Character.MAX_VALUE).isEmpty()) {
            absent.add(name);
        }
        return answer;
    }

    /** Whether the rendering had all that it asked for. */
    public boolean isComplete() {
        return absent.isEmpty() && unanswered.isEmpty();
    }

    /** What the servers do not have, or will not give. */
    public SortedSet<String> absent() {
        return Collections.unmodifiableSortedSet(absent);
    }

    public SortedSet<String> unanswered() {
        return Collections.unmodifiableSortedSet(unanswered);
    }

    /** A digest of each answer that the rendering read. */
    public List<Bytes> inputs() {
        return List.copyOf(inputs);
    }

    /** By the names that users of consul-template know. */
    private static String describe(TemplateQuery query) {
        String name = query.name() + (query.namespace().isEmpty() ? "" : "@" + query.namespace());
        return switch (query.kind()) {
            case KEY -> "kv.block(" + name + ")";
            case KEY_TREE -> "kv.list(" + name + ")";
            case SERVICES -> "catalog.services";
            case SERVICE -> "health.service(" + name + ")";
            case NODES -> "catalog.nodes";
            case NODE -> "catalog.node(" + name + ")";
            case DATACENTERS -> "catalog.datacenters";
            case VARIABLE -> "nomad.var.block(" + name + ")";
            case VARIABLES -> "nomad.var.list(" + name + ")";
            case NOMAD_SERVICES -> "nomad.services";
            case NOMAD_SERVICE -> "nomad.service(" + name + ")";
        };
    }
}
