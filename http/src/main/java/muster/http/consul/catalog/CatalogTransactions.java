package muster.http.consul.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletionStage;
import muster.http.consul.AsOf;
import muster.http.consul.Conventions;
import muster.http.consul.RecentStates;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Writes;
import muster.protocol.acl.Permissions;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.catalog.CatalogCommand;
import muster.protocol.catalog.CatalogNode;
import muster.protocol.catalog.CatalogOperation;
import muster.protocol.catalog.CatalogOperation.Subject;
import muster.protocol.catalog.CatalogOperation.Verb;
import muster.protocol.catalog.CatalogTransaction;
import muster.protocol.catalog.ListedNode;
import muster.protocol.catalog.Membership;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Transactions on one node of the catalog. Each result is its row as the whole transaction leaves it. */
public record CatalogTransactions(Conventions conventions, Writes writes, RecentStates recent) {
    private static final List<String> KINDS = List.of("Node", "Service", "Check");
    private static final List<String> VERBS = List.of("get", "set", "cas", "delete", "delete-cas");

    private record Step(String node, CatalogOperation operation) {}

    public static boolean takes(Fields operation) {
        return KINDS.stream().anyMatch(kind -> operation.get(kind) != null);
    }

    public static boolean permit(Permissions may, List<Fields> written, ClusterState state) {
        return written.stream()
                .map(CatalogTransactions::read)
                .allMatch(step -> CatalogRights.permit(may, step.node(), step.operation(), state));
    }

    public CompletionStage<Reply> transact(Request request, List<Fields> written) {
        List<Step> steps = written.stream().map(CatalogTransactions::read).toList();
        String node = steps.get(0).node();
        if (steps.stream().anyMatch(step -> !step.node().equalsIgnoreCase(node))) {
            throw Conventions.unsupported("operations on more than one node in one transaction");
        }
        CatalogCommand.Transact command = new CatalogCommand.Transact(
                node, steps.stream().map(Step::operation).toList());
        if (command.operations().stream().allMatch(operation -> operation.verb() == Verb.GET)) {
            return conventions.view(request).thenApply(state -> {
                SortedMap<Integer, String> failures = failures(command, listed(state, node), state);
                return failures.isEmpty()
                        ? results(command, state)
                        : conventions.failedTransaction(failures, state.index());
            });
        }
        request.onEnd(recent.hold());
        return writes.attempt(request, command).thenCompose(outcome -> {
            if (outcome instanceof Outcome.Applied applied) {
                return request.resuming(recent.after(applied.last())).thenApply(state -> results(command, state));
            }
            ClusterState state = writes.view();
            if (outcome instanceof Refusal refusal && refusal.code() == Refusal.Code.CONFLICT) {
                SortedMap<Integer, String> failures =
                        failures(command, state.catalog().entities().get(CatalogNode.keyOf(node)), state);
                // The node may have changed again, so that by now nothing would fail.
                return conventions
                        .failedTransaction(failures.isEmpty() ? Map.of(0, refusal.message()) : failures, state.index())
                        .now();
            }
            Writes.accepted(outcome);
            return results(command, state).now();
        });
    }

    /** With what is derived too, such as the services of jobs. */
    private static @Nullable CatalogNode listed(ClusterState state, String name) {
        ListedNode node = state.catalog().node(name);
        return node == null
                ? null
                : new CatalogNode(node.identity(), Membership.EXTERNAL, node.services(), node.checks());
    }

    private static SortedMap<Integer, String> failures(
            CatalogCommand.Transact command, @Nullable CatalogNode node, ClusterState state) {
        return new CatalogTransaction(command.node(), node, command.operations(), new AsOf(state, state.time()))
                .failures();
    }

    private static Step read(Fields wrapper) {
        List<String> kinds =
                KINDS.stream().filter(kind -> wrapper.get(kind) != null).toList();
        if (kinds.size() != 1) {
            throw wrapper.invalid("Node", "given, or else Service or Check, and only one of them");
        }
        String kind = kinds.get(0);
        Fields fields = wrapper.objectOrEmpty(kind);
        fields.allowOnly("Verb", "Node", kind);
        String verb = fields.requiredText("Verb");
        if (!VERBS.contains(verb)) {
            throw fields.invalid("Verb", "one of " + String.join(", ", VERBS));
        }
        Verb action = verb.equals("get") ? Verb.GET : verb.startsWith("delete") ? Verb.DELETE : Verb.SET;
        Fields row = fields.objectOrEmpty(kind);
        Long index = verb.endsWith("cas") ? row.number("ModifyIndex", 0) : null;
        Subject subject = Subject.valueOf(kind.toUpperCase(Locale.ROOT));
        String node = Conventions.name("Node", (subject == Subject.SERVICE ? fields : row).requiredText("Node"));
        if (action != Verb.SET) {
            String id = subject == Subject.NODE ? "" : row.requiredText(subject == Subject.SERVICE ? "ID" : "CheckID");
            return new Step(node, new CatalogOperation(action, subject, id, index, null, null, null));
        }
        return new Step(node, writing(subject, row, node, index));
    }

    private static CatalogOperation writing(Subject subject, Fields row, String node, @Nullable Long index) {
        return switch (subject) {
            case NODE -> new CatalogOperation(Verb.SET, subject, "", index, RegistrationJson.node(row), null, null);
            case SERVICE -> {
                LocalService service = RegistrationJson.service(row);
                yield new CatalogOperation(Verb.SET, subject, service.id(), index, null, service, null);
            }
            case CHECK -> {
                LocalCheck check = RegistrationJson.check(row, node);
                yield new CatalogOperation(Verb.SET, subject, check.id(), index, null, null, check);
            }
        };
    }

    private Reply results(CatalogCommand.Transact command, ClusterState state) {
        ObjectNode json = Json.object().putNull("Errors");
        ArrayNode results = json.putArray("Results");
        ListedNode node = state.catalog().node(command.node());
        for (CatalogOperation operation : command.operations()) {
            if (node != null && operation.verb() != Verb.DELETE) {
                result(operation, node, state).ifPresent(results::add);
            }
        }
        return conventions.stamped(Reply.json(json), Math.max(1, state.index()));
    }

    private Optional<JsonNode> result(CatalogOperation operation, ListedNode node, ClusterState state) {
        return switch (operation.subject()) {
            case NODE ->
                Optional.of(Json.object().set("Node", CatalogJson.node(state, node, conventions.datacenter())));
            case SERVICE ->
                Optional.ofNullable(node.services().get(operation.id()))
                        .map(service -> Json.object().set("Service", CatalogJson.service(state, node, service)));
            case CHECK ->
                Optional.ofNullable(node.checks().get(operation.id()))
                        .map(check -> Json.object().set("Check", CatalogJson.check(state, node, check)));
        };
    }
}
