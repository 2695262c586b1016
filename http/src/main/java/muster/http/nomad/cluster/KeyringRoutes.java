package muster.http.nomad.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import muster.http.acl.Identities;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Json;
import muster.http.nomad.Reads;
import muster.http.nomad.Stamps;
import muster.http.nomad.Writes;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.acl.AccessCommand;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Realm;
import muster.protocol.control.ControlPlane;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.settings.Keyring;
import muster.protocol.view.ClusterState;

/** The keys that encrypt the journal. As in Nomad, the key that signs workload identities is rotated with them. */
public record KeyringRoutes(ControlPlane control, Reads reads, Writes writes) {
    private static final String PATH = "/v1/operator/keyring/";
    private static final String ALGORITHM = "aes256-gcm";

    public List<Route> routes() {
        return List.of(
                reads.route(PATH + "keys", request -> new Keys())
                        .needs(Rules.on(Realm.OPERATOR, Capability.KEYRING_READ)),
                Route.put(PATH + "rotate", this::rotate)
                        .taking("algo", "full", "publish_time")
                        .needs(Rules.on(Realm.OPERATOR, Capability.KEYRING_ROTATE)),
                Route.delete(PATH + "key/{id}", this::remove)
                        .taking("force")
                        .needs(Rules.on(Realm.OPERATOR, Capability.KEYRING_DELETE)));
    }

    private CompletionStage<Reply> rotate(Request request) {
        Parameters parameters = request.parameters();
        if (!Set.of("", ALGORITHM).contains(parameters.text("algo"))) {
            throw parameters.invalid("algo", ALGORITHM);
        }
        long publish = parameters.number("publish_time", 0);
        Instant due = publish == 0 ? null : Instant.EPOCH.plusNanos(publish);
        return request.resuming(control.operations()
                        .rotateKey(
                                due, parameters.flag("full"), request.caller().origin()))
                .thenCompose(rotation -> {
                    Writes.accepted(rotation.outcome());
                    boolean signs =
                            due == null && !writes.view().access().signingKeys().isEmpty();
                    return writes.submitAll(request, signs ? List.of(Identities.rotation()) : List.of())
                            .thenApply(index -> rotated(rotation.keyId()));
                });
    }

    private Reply rotated(String id) {
        ClusterState state = writes.view();
        Keyring.Key key = ApiException.found(state.settings().keyring().keys().get(id), "the new key");
        return Writes.reply(state.index(), Json.object().set("Key", describe(key, state)));
    }

    private CompletionStage<Reply> remove(Request request) {
        String id = request.path("id");
        boolean force = request.parameters().flag("force");
        return writes.freshView(request)
                .thenCompose(before -> request.resuming(control.operations()
                                .removeKey(id, force, request.caller().origin()))
                        .thenApply(Writes::accepted)
                        .thenCompose(removed -> writes.submitAll(request, force ? withdrawals(before, id) : List.of()))
                        .thenApply(index -> Writes.reply(writes.view().index(), Json.object())));
    }

    /** Whoever has the key could read the signing keys of its time. Only force withdraws them, since tasks may depend on them. */
    private static List<AccessCommand> withdrawals(ClusterState state, String id) {
        Keyring.Key key = state.settings().keyring().keys().get(id);
        long retiredAt =
                key != null && key.isInactive() ? state.stamp(key.row()).modifyIndex() : 0;
        return state.access().signingKeys().values().stream()
                .filter(signing -> !signing.equals(state.access().activeKey())
                        && state.stamp(Table.SIGNING_KEY.row(signing.id())).createIndex() < retiredAt)
                .<AccessCommand>map(signing -> new AccessCommand.RemoveSigningKey(signing.id()))
                .toList();
    }

    private static ObjectNode describe(Keyring.Key key, ClusterState state) {
        String word = switch (key.state()) {
            case PENDING -> "prepublished";
            case ACTIVE -> "active";
            case RETIRED, SUPERSEDED, REMOVED -> "inactive";
        };
        return Stamps.indexes(state.stamp(key.row()))
                .put("KeyID", key.id())
                .put("Algorithm", ALGORITHM)
                .put("State", word)
                .put("CreateTime", Json.nanos(key.created()))
                .put("PublishTime", key.due().isAfter(key.created()) ? Json.nanos(key.due()) : 0);
    }

    record Keys() implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.ROOT_KEY.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            List<Keyring.Key> keys = state.settings()
                    .keyring()
                    .listed()
                    .sorted(Comparator.comparing(Keyring.Key::created).reversed())
                    .toList();
            return Answer.of(Json.array(keys, key -> describe(key, state)));
        }
    }
}
