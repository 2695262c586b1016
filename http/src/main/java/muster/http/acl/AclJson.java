package muster.http.acl;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import muster.http.json.Json;
import muster.http.nomad.Stamps;
import muster.http.query.Lookup;
import muster.protocol.acl.Policy;
import muster.protocol.acl.Role;
import muster.protocol.acl.Token;
import muster.protocol.row.Row;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import muster.protocol.text.Durations;
import muster.protocol.view.ClusterState;

/** Policies, roles and tokens as Nomad shows them. */
public final class AclJson {
    public static final Lookup<Policy> POLICY = new Lookup<>(
            Table.ACL_POLICY,
            "ACL policy",
            (state, name) -> state.access().policies().get(name),
            (state, policy) -> stub(state, policy).put("Rules", policy.text()));
    public static final Lookup<Role> ROLE = new Lookup<>(
            Table.ACL_ROLE, "ACL role", (state, id) -> state.access().roles().get(id), AclJson::role);

    /** Without its secret. */
    public static final Lookup<Token> TOKEN = new Lookup<>(
            Table.ACL_TOKEN,
            "ACL token",
            (state, accessor) -> state.access().tokens().get(accessor),
            AclJson::stub);

    private AclJson() {}

    static ObjectNode stub(ClusterState state, Policy policy) {
        return stamped(state, Table.ACL_POLICY.row(policy.name()), policy.toString())
                .put("Name", policy.name())
                .put("Description", policy.description())
                .set(
                        "JobACL",
                        Json.orNull(
                                policy.attachment(),
                                to -> Json.object()
                                        .put("Namespace", to.namespace())
                                        .put("JobID", to.job())
                                        .put("Group", to.group())
                                        .put("Task", to.task())));
    }

    static ObjectNode role(ClusterState state, Role role) {
        return stamped(state, Table.ACL_ROLE.row(role.id()), role.toString())
                .put("ID", role.id())
                .put("Name", role.name())
                .put("Description", role.description())
                .set(
                        "Policies",
                        Json.array(role.policies(), name -> Json.object().put("Name", name)));
    }

    static ObjectNode stub(ClusterState state, Token token) {
        ObjectNode json = stamped(
                        state,
                        Table.ACL_TOKEN.row(token.accessor()),
                        List.of(token.name(), token.management(), token.policies(), token.roles())
                                .toString())
                .put("AccessorID", token.accessor())
                .put("Name", token.name())
                .put("Type", token.management() ? "management" : "client")
                .put("Global", token.global())
                .put("CreateTime", Json.time(token.created()))
                .put("ExpirationTime", Json.time(token.expires()))
                .set("Policies", Json.textsOrNull(token.policies()));
        return json.set(
                "Roles",
                Json.listOrNull(
                        state.access().rolesOf(token),
                        role -> Json.object().put("ID", role.id()).put("Name", role.name())));
    }

    static ObjectNode withSecret(ClusterState state, Token token) {
        return stub(state, token)
                .put("SecretID", token.secret())
                .put("ExpirationTTL", token.ttl().isZero() ? "" : Durations.format(token.ttl()));
    }

    /** For a caller who has no token of the cluster's. */
    static ObjectNode standIn(String accessor, String name, List<String> policies) {
        return Stamps.indexes(Stamp.ABSENT)
                .put("AccessorID", accessor)
                .put("SecretID", "")
                .put("Name", name)
                .put("Type", "client")
                .put("Global", false)
                .putNull("Roles")
                .putNull("ExpirationTime")
                .set("Policies", Json.textsOrNull(policies));
    }

    private static ObjectNode stamped(ClusterState state, Row row, String content) {
        return Stamps.indexes(state.stamp(row))
                .put("Hash", Bytes.sha256(Bytes.utf8(content)).toBase64());
    }
}
