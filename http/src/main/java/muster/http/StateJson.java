package muster.http;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Visible;
import muster.http.nomad.allocation.AllocationQueries;
import muster.http.nomad.deployment.DeploymentQueries;
import muster.http.nomad.evaluation.EvaluationQueries;
import muster.http.nomad.job.JobQueries;
import muster.http.nomad.node.NodeQueries;
import muster.http.query.AgeOrder;
import muster.http.query.Listing;
import muster.http.query.Query;
import muster.protocol.view.ClusterState;

/** A whole state as one JSON object, each list exactly as its route gives it. */
public final class StateJson {
    /** Stays empty, since nothing here is paged. */
    private static final AgeOrder AGES = new AgeOrder();

    private static final List<Map.Entry<String, Query>> LISTS = List.of(
            Map.entry("Jobs", JobQueries.All.in(Namespaces.ALL)),
            Map.entry("Nodes", NodeQueries.All.PLAIN),
            Map.entry("Allocations", new AllocationQueries.All(AGES, Visible.EVERYTHING, Listing.ALL, false, true)),
            Map.entry("Evaluations", new EvaluationQueries.All(AGES, Visible.EVERYTHING, Listing.ALL, "", "")),
            Map.entry("Deployments", new DeploymentQueries.All(AGES, Visible.EVERYTHING, Listing.ALL)));

    private StateJson() {}

    /** Ends the object with a line break, and leaves the stream open. */
    public static void write(ClusterState state, OutputStream out) throws IOException {
        out.write(utf8("{\"Index\":" + state.index() + ",\"Time\":\"" + state.time() + "\""));
        for (Map.Entry<String, Query> list : LISTS) {
            out.write(utf8(",\"" + list.getKey() + "\":"));
            out.write(list.getValue().answer(state).body().bytes().toArrayUnsafe());
        }
        out.write(utf8("}\n"));
        out.flush();
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
