package muster.http.region;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ServerInfo;
import muster.protocol.rpc.Rpc;
import muster.protocol.rpc.WireJson;
import org.apache.pekko.util.ByteString;

/**
 * What the servers of two regions tell each other, in both directions.
 *
 * @param complete whether the speaker knows a leader, and so all of its region's servers
 * @param others the servers of the further regions that the speaker reaches
 */
record Greeting(String region, List<ClusterStatus.Member> members, boolean complete, List<ServerInfo> others) {
    static final String PATH = Rpc.PREFIX + "region/greeting";
    private static final Pattern ADDRESS = Pattern.compile("[\\w.:%\\[\\]-]{1,255}:\\d{1,5}");

    /** Throws {@link IllegalArgumentException} for one that must not be believed. */
    static Greeting read(ByteString json) {
        Greeting greeting = WireJson.PLAIN.read(json.toArray(), Greeting.class);
        boolean sound = !greeting.members.isEmpty()
                && greeting.servers().stream()
                        .allMatch(server -> server.region().equals(greeting.region))
                && Stream.concat(greeting.servers().stream(), greeting.others.stream())
                        .allMatch(server -> !server.region().isEmpty()
                                && ADDRESS.matcher(server.rpcAddress()).matches());
        if (!sound) {
            throw new IllegalArgumentException("the greeting does not name its region's servers and their addresses");
        }
        return greeting;
    }

    List<ServerInfo> servers() {
        return members.stream().map(ClusterStatus.Member::server).toList();
    }
}
