package muster.client.template.data;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import muster.client.servers.Line;
import muster.protocol.agent.AgentRpc;
import muster.protocol.agent.AwaitTemplateData;
import muster.protocol.agent.TemplateQuery;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What all templates of a client read from the servers. Equal topics are asked for once, and one that nobody listens to
 * is forgotten. Any thread may call.
 */
public final class Feed {
    /** A query, with the token that it is made with. */
    public record Topic(TemplateQuery query, String token) {
        @Override
        public String toString() {
            return "Topic[" + query + "]";
        }
    }

    /** The latest answer: JSON, or else why the token may not have it. */
    public record Reading(Bytes json, String refusal) {}

    private static final class Entry {
        final Set<Runnable> listeners = new HashSet<>();
        long index;

        @Nullable
        Long fingerprint;

        @Nullable
        Reading reading;
    }

    private final Map<Topic, Entry> entries = new LinkedHashMap<>();
    private final Runnable topicsChanged;
    private boolean changed;
    /** Whether the request in flight is answered at once, so that hanging up on it would only delay its topics. */
    private boolean answerIsNear;

    /** Makes a feed that calls {@code topicsChanged} when the request in flight must be made anew. */
    public Feed(Runnable topicsChanged) {
        this.topicsChanged = topicsChanged;
    }

    /**
     * Null until a server has answered. From now on the listener is run, and must not block, whenever the reading changes.
     * A new topic is asked for after the next {@link #release}.
     */
    public synchronized @Nullable Reading read(Topic topic, Runnable listener) {
        changed |= !entries.containsKey(topic);
        Entry entry = entries.computeIfAbsent(topic, absent -> new Entry());
        entry.listeners.add(listener);
        return entry.reading;
    }

    public void release(Collection<Topic> topics, Runnable listener) {
        boolean restart;
        synchronized (this) {
            for (Topic topic : topics) {
                Entry entry = entries.get(topic);
                if (entry != null && entry.listeners.remove(listener) && entry.listeners.isEmpty()) {
                    entries.remove(topic);
                    changed = true;
                }
            }
            restart = changed && !answerIsNear;
            changed = false;
        }
        if (restart) {
            topicsChanged.run();
        }
    }

    public synchronized int size() {
        return entries.size();
    }

    /** Asks a server for news on all topics, and tells the listeners. */
    public void poll(Line line, Duration wait, Duration patience) throws IOException {
        List<Entry> asked;
        List<AwaitTemplateData.Interest> interests = new ArrayList<>();
        synchronized (this) {
            asked = List.copyOf(entries.values());
            entries.forEach((topic, entry) -> interests.add(new AwaitTemplateData.Interest(
                    topic.query(),
                    topic.token(),
                    entry.index,
                    entry.fingerprint,
                    entry.reading != null && !entry.reading.refusal().isEmpty())));
            answerIsNear = asked.stream().anyMatch(entry -> entry.reading == null);
        }
        try {
            if (!interests.isEmpty()) {
                take(asked, line.call(AgentRpc.TEMPLATE_DATA, new AwaitTemplateData(interests, wait), patience))
                        .forEach(Runnable::run);
            }
        } finally {
            synchronized (this) {
                answerIsNear = false;
            }
        }
    }

    private synchronized Set<Runnable> take(List<Entry> asked, AwaitTemplateData.Answer answer) {
        Set<Runnable> listeners = new HashSet<>();
        for (AwaitTemplateData.Result result : answer.results()) {
            Entry entry = asked.get(result.position());
            boolean refused = !result.refusal().isEmpty();
            entry.index = refused ? 0 : result.index();
            entry.fingerprint = refused ? null : result.fingerprint();
            if (refused || result.body() != null) {
                entry.reading = new Reading(requireNonNullElse(result.body(), Bytes.EMPTY), result.refusal());
                listeners.addAll(entry.listeners);
            }
        }
        return listeners;
    }
}
