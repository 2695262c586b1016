package muster.http.acl;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.json.Json;
import muster.http.nomad.Writes;
import muster.protocol.acl.Access;
import muster.protocol.acl.AccessCommand;
import muster.protocol.acl.SigningKey;
import muster.protocol.acl.Workload;
import muster.protocol.allocation.Allocation;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.entity.Ids;
import muster.protocol.job.JobId;
import muster.protocol.job.Lineage;
import muster.protocol.journal.Origin;
import muster.protocol.rpc.SignIdentity;
import muster.protocol.spec.task.WorkloadIdentity;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Signs the identities of tasks, and publishes the keys that check them. The first key is made when it is first needed. */
public final class Identities {
    private static final String KEYS_PATH = "/.well-known/jwks.json";
    private static final String ALLOCATION = "nomad_allocation_id";
    private static final String TASK = "nomad_task";

    private final ControlPlane control;
    private final String issuer;
    private @Nullable SigningKey proposed;

    /** What a token that the cluster signed says, and until when. */
    record Proof(Workload workload, @Nullable Instant expires) {}

    public Identities(ControlPlane control, AclSettings settings) {
        this.control = control;
        issuer = settings.issuer();
    }

    public List<Route> routes() {
        return List.of(
                Route.get(KEYS_PATH, this::keys).pooled().needs(Rule.OPEN),
                Route.get(
                                "/.well-known/openid-configuration",
                                request -> discovery().now())
                        .needs(Rule.OPEN));
    }

    /** A command that makes a new key the one that signs. The old ones go on checking what they signed. */
    public static AccessCommand rotation() {
        return new AccessCommand.AddSigningKey(Jwt.newKey(Instant.now()), false);
    }

    /** Signs for a node only the identities of the tasks that it runs. */
    public CompletionStage<SignIdentity.Answer> sign(Request request, String nodeId, SignIdentity asked) {
        return request.resuming(control.read(Consistency.DEFAULT)).thenCompose(state -> {
            Allocation allocation = state.allocation(asked.allocationId());
            if (allocation == null
                    || !allocation.nodeId().equals(nodeId)
                    || allocation.clientStatus().isTerminal()) {
                throw new ApiException(403, "this node does not run allocation " + asked.allocationId());
            }
            Workload workload = workloadOf(state, allocation, asked.task());
            WorkloadIdentity identity =
                    requireNonNull(state.versionOf(allocation).spec().group(allocation.group())).tasks().stream()
                            .filter(task -> task.name().equals(asked.task()))
                            .flatMap(task -> task.allIdentities().stream())
                            .filter(each -> each.name().equals(asked.name()))
                            .findFirst()
                            .orElseThrow(() ->
                                    ApiException.notFound("the task has no identity \"%s\"".formatted(asked.name())));
            return withKey(request).thenApply(access -> signed(workload, identity, requireNonNull(access.activeKey())));
        });
    }

    private SignIdentity.Answer signed(Workload workload, WorkloadIdentity identity, SigningKey key) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Instant expires = identity.ttl().isZero() ? null : now.plus(identity.ttl());
        JobId job = workload.job();
        ObjectNode claims = Json.object()
                .put(
                        "sub",
                        String.join(
                                ":",
                                control.status().self().region(),
                                job.namespace(),
                                job.id(),
                                workload.group(),
                                workload.task(),
                                identity.name()))
                .put("nomad_namespace", job.namespace())
                .put("nomad_job_id", job.id())
                .put(ALLOCATION, workload.allocationId())
                .put(TASK, workload.task())
                .put("jti", Ids.random())
                .put("iat", now.getEpochSecond())
                .put("nbf", now.getEpochSecond());
        List<String> audience = identity.audience();
        if (!audience.isEmpty()) {
            claims.set("aud", audience.size() == 1 ? TextNode.valueOf(audience.get(0)) : Json.textsOrNull(audience));
        }
        if (expires != null) {
            claims.put("exp", expires.getEpochSecond());
        }
        if (!issuer.isEmpty()) {
            claims.put("iss", issuer);
        }
        return new SignIdentity.Answer(Jwt.sign(claims, key), now, expires);
    }

    /** Null unless the cluster signed the token for its own use: one that a task shows to others must not open the API to them. */
    static @Nullable Proof check(String token, ClusterState state) {
        JsonNode claims = Jwt.verify(token, state.access().signingKeys());
        Allocation allocation =
                claims == null ? null : state.allocation(claims.path(ALLOCATION).asText());
        if (claims == null || allocation == null || !isForTheCluster(claims)) {
            return null;
        }
        return new Proof(
                workloadOf(state, allocation, claims.path(TASK).asText()),
                claims.has("exp") ? Instant.ofEpochSecond(claims.get("exp").asLong()) : null);
    }

    private static boolean isForTheCluster(JsonNode claims) {
        JsonNode audience = claims.path("aud");
        return claims.path("sub").asText().endsWith(":" + WorkloadIdentity.DEFAULT.name())
                || (audience.isArray() ? audience.valueStream() : Stream.of(audience))
                        .anyMatch(each -> WorkloadIdentity.DEFAULT.audience().contains(each.asText()));
    }

    /** The children of a periodic or parameterized job act as their parent. */
    private static Workload workloadOf(ClusterState state, Allocation allocation, String task) {
        Lineage lineage = state.versionOf(allocation).lineage();
        return new Workload(
                lineage == null ? allocation.job() : lineage.parent(), allocation.group(), task, allocation.id());
    }

    private CompletionStage<Access> withKey(Request request) {
        Access known = control.view().access();
        if (!known.signingKeys().isEmpty()) {
            return CompletableFuture.completedFuture(known);
        }
        return request.resuming(control.submit(new AccessCommand.AddSigningKey(firstKey(), true), Origin.of("keyring")))
                .thenApply(Writes::accepted)
                .thenApply(outcome -> control.view().access());
    }

    /** Made once, since that takes a good part of a second and a crowd may ask at the same moment. */
    private synchronized SigningKey firstKey() {
        if (proposed == null) {
            proposed = Jwt.newKey(Instant.now());
        }
        return proposed;
    }

    private CompletionStage<Reply> keys(Request request) {
        return withKey(request)
                .thenApply(access -> Reply.json(Json.object()
                        .set("keys", Json.array(access.signingKeys().values(), Jwt::describe))));
    }

    private Reply discovery() {
        if (issuer.isEmpty()) {
            throw ApiException.notFound("OIDC discovery is off: set server.oidc_issuer");
        }
        ObjectNode json =
                Json.object().put("issuer", issuer).put("jwks_uri", issuer.replaceFirst("/+$", "") + KEYS_PATH);
        json.putArray("id_token_signing_alg_values_supported").add(Jwt.ALGORITHM);
        json.putArray("response_types_supported").add("code");
        json.putArray("subject_types_supported").add("public");
        return Reply.json(json);
    }
}
