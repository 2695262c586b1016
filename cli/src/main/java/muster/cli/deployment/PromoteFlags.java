package muster.cli.deployment;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of a promotion, whether it names the deployment or its job. */
public final class PromoteFlags {
    @Option(names = "-group", paramLabel = "NAME", description = "Promote only this group. Repeatable.")
    List<String> groups = new ArrayList<>();

    @Mixin
    FollowFlags following = new FollowFlags();

    public int promote(Api api, String deploymentId, Terminal terminal) {
        ObjectNode request = Json.object()
                .put("DeploymentID", deploymentId)
                .put("All", groups.isEmpty())
                .set("Groups", Json.tree(groups));
        return following.follow(api, api.put(Route.of("deployment", "promote", deploymentId), request), terminal);
    }
}
