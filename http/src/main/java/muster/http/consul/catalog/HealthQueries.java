package muster.http.consul.catalog;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.agent.CheckStatus;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** The reads under {@code /v1/health/}. */
public final class HealthQueries {
    private HealthQueries() {}

    public record Instances(String service, List<String> tags, boolean passingOnly, Selection selection)
            implements Query {
        public Instances {
            selection.filter().fitting(Specimens.HEALTH);
        }

        @Override
        public List<Scope> scopes() {
            return List.of(Table.SERVICE_HEALTH.row(CatalogNode.keyOf(service)));
        }

        @Override
        public Answer answer(ClusterState state) {
            return selection.list(state.catalog()
                    .instancesOf(service)
                    .filter(instance -> selection.admits(instance.node()) && instance.hasTags(tags))
                    .filter(instance -> !passingOnly || instance.status() == CheckStatus.PASSING)
                    .map(instance -> CatalogJson.health(state, instance, selection.datacenter())));
        }
    }

    /** The checks of a service's instances, without those of their nodes. */
    public record OfService(String service, Selection selection) implements Query {
        public OfService {
            selection.filter().fitting(Specimens.CHECK);
        }

        @Override
        public List<Scope> scopes() {
            return List.of(Table.SERVICE_HEALTH.row(CatalogNode.keyOf(service)));
        }

        @Override
        public Answer answer(ClusterState state) {
            return selection.list(state.catalog()
                    .instancesOf(service)
                    .filter(instance -> selection.admits(instance.node()))
                    .flatMap(instance -> instance.checks().stream()
                            .filter(check -> !check.serviceId().isEmpty())
                            .map(check -> CatalogJson.check(state, instance.node(), check))));
        }
    }

    record OfNode(String name, Selection selection) implements Query {
        OfNode {
            selection.filter().fitting(Specimens.CHECK);
        }

        @Override
        public List<Scope> scopes() {
            return List.of(
                    Table.CATALOG_NODE.row(CatalogNode.keyOf(name)),
                    CatalogQueries.rowsOf(Table.CATALOG_CHECK, name),
                    CatalogQueries.rowsOf(Table.CATALOG_SERVICE, name));
        }

        @Override
        public Answer answer(ClusterState state) {
            return selection.list(Stream.ofNullable(state.catalog().node(name))
                    .flatMap(node -> node.checks().values().stream()
                            .filter(check -> selection.showsCheck(node, check))
                            .map(check -> CatalogJson.check(state, node, check))));
        }
    }

    /** The checks that have one status, or "any". */
    public record InState(String status, Selection selection) implements Query {
        /** No check is ever in these, but libraries list them. */
        private static final Set<String> NEVER = Set.of("unknown", "maintenance");

        public InState {
            selection.filter().fitting(Specimens.CHECK);
            if (!status.equals("any")
                    && !NEVER.contains(status)
                    && CheckStatus.labelled(status).isEmpty()) {
                throw ApiException.badRequest(
                        "invalid state \"%s\": expected any, passing, warning or critical".formatted(status));
            }
        }

        @Override
        public List<Scope> scopes() {
            return List.of(Table.CATALOG_CHECK.all(), Table.CATALOG_SERVICE.all(), Table.CATALOG_NODE.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return selection.list(state.catalog().nodes().values().stream()
                    .filter(selection::admits)
                    .flatMap(node -> node.checks().values().stream()
                            .filter(check -> selection.showsCheck(node, check))
                            .filter(check -> status.equals("any")
                                    || check.status().label().equals(status))
                            .map(check -> CatalogJson.check(state, node, check))));
        }
    }
}
