package muster.actors.duty;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import muster.protocol.catalog.CatalogCommand;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.Instance;
import muster.protocol.catalog.Membership;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ServerInfo;
import muster.protocol.entity.Command;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** The servers, each of which the catalog lists as alive or not. */
record Roster(Supplier<List<ClusterStatus.Member>> members) implements Subject {
    /** How long a new or woken leader lets the servers find it before it calls one silent. */
    static final Duration GRACE = Duration.ofSeconds(15);

    @Override
    public String actor() {
        return "leader";
    }

    @Override
    public boolean isActive(ClusterState state) {
        return true;
    }

    @Override
    public List<Command<?>> review(Pass pass, Instant listeningSince) {
        ClusterState state = pass.state();
        SortedMap<String, ServerInfo> alive = new TreeMap<>();
        members.get().stream()
                .filter(ClusterStatus.Member::alive)
                .forEach(member -> alive.put(CatalogNode.keyOf(member.server().name()), member.server()));
        List<Command<?>> commands = new ArrayList<>();
        alive.forEach((key, server) -> {
            Membership.Server presence = presenceOf(server);
            if (!presence.equals(listed(state, key))) {
                commands.add(new CatalogCommand.NoteServer(server.name(), server.host(), presence));
            }
        });
        if (pass.now().isAfter(listeningSince.plus(GRACE))) {
            state.catalog()
                    .instancesOf(CatalogNode.SERVER_SERVICE)
                    .map(Instance::node)
                    .forEach(node -> {
                        Membership.Server server = listed(state, node.key());
                        if (server != null && server.alive() && !alive.containsKey(node.key())) {
                            commands.add(new CatalogCommand.NoteServer(
                                    node.identity().name(),
                                    node.identity().address(),
                                    new Membership.Server(
                                            server.rpcPort(), server.serfPort(), server.version(), false)));
                        }
                    });
        }
        return commands;
    }

    private static Membership.@Nullable Server listed(ClusterState state, String key) {
        CatalogNode node = state.catalog().entities().get(key);
        return node == null ? null : node.membership().server();
    }

    private static Membership.Server presenceOf(ServerInfo server) {
        String rpc = server.rpcAddress();
        return new Membership.Server(
                Integer.parseInt(rpc.substring(rpc.lastIndexOf(':') + 1)), server.serfPort(), server.version(), true);
    }

    @Override
    public long cause(ClusterState state) {
        return 0;
    }
}
