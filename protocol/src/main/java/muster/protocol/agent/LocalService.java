package muster.protocol.agent;

import java.util.List;
import java.util.SortedMap;
import org.pcollections.TreePMap;

/**
 * One instance of a service, on the node of the agent that has it.
 *
 * @param address empty for the node's
 * @param enableTagOverride whether tags that were changed in the catalog win over these
 */
public record LocalService(
        String id,
        String name,
        List<String> tags,
        String address,
        int port,
        SortedMap<String, String> meta,
        SortedMap<String, TaggedAddress> taggedAddresses,
        Weights weights,
        boolean enableTagOverride) {

    public static final LocalService BLANK =
            new LocalService("", "", List.of(), "", 0, TreePMap.empty(), TreePMap.empty(), Weights.DEFAULT, false);

    public record TaggedAddress(String address, int port) {}

    public record Weights(int passing, int warning) {
        public static final Weights DEFAULT = new Weights(1, 1);
    }
}
