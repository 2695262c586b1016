package muster.client.node;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import muster.client.state.StateFile;
import muster.protocol.node.DriverInfo;
import muster.protocol.node.NodeInfo;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the client says of itself now: its fingerprint, and its configured metadata under what operators have applied. */
public final class NodeDescription implements Supplier<NodeInfo> {
    private static final Logger LOG = LoggerFactory.getLogger(NodeDescription.class);
    private static final Pattern KEY =
            Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_-]*+(?:\\.[\\p{L}_][\\p{L}\\p{N}_-]*+)*+");
    private static final int MOST_APPLIED_CHARACTERS = 64 * 1024;

    /** Metadata set through the API, and the configured keys that were unset through it. It outlives the agent. */
    public record Applied(PSortedMap<String, String> set, List<String> hidden) {
        static final Applied NOTHING = new Applied(TreePMap.empty(), List.of());
    }

    public record Metadata(
            SortedMap<String, String> effective, SortedMap<String, String> configured, Applied applied) {}

    private final StateFile<Applied> file;
    private final Runnable onChange;
    private final SortedMap<String, String> machineAttributes;
    private SortedMap<String, String> configured;
    private Applied applied = Applied.NOTHING;
    private volatile NodeInfo info;

    public NodeDescription(NodeInfo fingerprint, StateFile<Applied> file, Runnable onChange) {
        this.file = file;
        this.onChange = onChange;
        configured = fingerprint.meta();
        machineAttributes = fingerprint.attributes();
        info = fingerprint;
        try {
            applied = file.read().orElse(Applied.NOTHING);
        } catch (IOException e) {
            LOG.error("{}. The node has only its configured metadata", e.getMessage());
        }
        refresh();
    }

    @Override
    public NodeInfo get() {
        return info;
    }

    public synchronized Metadata metadata() {
        return new Metadata(info.meta(), configured, applied);
    }

    public synchronized void configure(SortedMap<String, String> meta) {
        configured = meta;
        refresh();
    }

    /** Says which drivers work now, and what they add to the machine's attributes. */
    public synchronized void describe(SortedMap<String, DriverInfo> drivers, SortedMap<String, String> attributes) {
        info = info.with(NodeInfo::drivers, TreePMap.from(drivers))
                .with(NodeInfo::attributes, TreePMap.from(machineAttributes).plusAll(attributes));
        onChange.run();
    }

    /** An empty value unsets its key. Nothing changes if any key is refused. */
    public synchronized void apply(Map<String, Optional<String>> changes) throws IOException {
        PSortedMap<String, String> set = applied.set();
        Set<String> hidden = new TreeSet<>(applied.hidden());
        for (Map.Entry<String, Optional<String>> change : changes.entrySet()) {
            String key = change.getKey();
            if (!KEY.matcher(key).matches() && !configured.containsKey(key)) {
                throw new IllegalArgumentException(
                        "metadata key \"" + key + "\" is not a name, or names joined by dots");
            }
            set = change.getValue().isPresent()
                    ? set.plus(key, change.getValue().get())
                    : set.minus(key);
            hidden.add(key);
        }
        hidden.retainAll(configured.keySet());
        hidden.removeAll(set.keySet());
        if (set.entrySet().stream()
                        .mapToInt(entry ->
                                entry.getKey().length() + entry.getValue().length())
                        .sum()
                > MOST_APPLIED_CHARACTERS) {
            throw new IllegalArgumentException(
                    "applied metadata is limited to " + MOST_APPLIED_CHARACTERS + " characters in all");
        }
        Applied next = new Applied(set, List.copyOf(hidden));
        file.writeDurably(next);
        applied = next;
        refresh();
    }

    private void refresh() {
        NodeInfo old = info;
        SortedMap<String, String> meta =
                TreePMap.from(configured).minusAll(applied.hidden()).plusAll(applied.set());
        if (!meta.equals(old.meta())) {
            info = old.with(NodeInfo::meta, meta);
            onChange.run();
        }
    }
}
