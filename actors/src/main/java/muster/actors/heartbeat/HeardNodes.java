package muster.actors.heartbeat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import muster.actors.time.Ticker;
import muster.protocol.view.ClusterState;

/** When one server last heard each node. Any thread may call it. */
public final class HeardNodes {
    private static final long SWEEP_MILLIS = 60_000;

    private final Map<String, Long> lastHeard = new ConcurrentHashMap<>();
    private final Set<String> news = ConcurrentHashMap.newKeySet();
    private final Ticker ticker;
    private volatile long sweptAt = Ticker.NEVER;

    public HeardNodes(Ticker ticker) {
        this.ticker = ticker;
    }

    public void note(String nodeId) {
        lastHeard.put(nodeId, ticker.millis());
        news.add(nodeId);
    }

    /** The nodes heard since the last call. */
    public List<String> drainNews() {
        List<String> drained = news.stream().sorted().toList();
        drained.forEach(news::remove);
        return drained;
    }

    /** For those of the nodes that were ever heard here, how many milliseconds ago. */
    public SortedMap<String, Long> silences(List<String> nodeIds) {
        SortedMap<String, Long> silences = new TreeMap<>();
        for (String nodeId : nodeIds) {
            Long heardAt = lastHeard.get(nodeId);
            if (heardAt != null) {
                silences.put(nodeId, ticker.millis() - heardAt);
            }
        }
        return silences;
    }

    public void forgetUnknown(ClusterState state) {
        if (ticker.millis() - sweptAt >= SWEEP_MILLIS) {
            sweptAt = ticker.millis();
            lastHeard.keySet().removeIf(nodeId -> state.node(nodeId) == null);
        }
    }
}
