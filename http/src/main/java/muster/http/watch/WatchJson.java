package muster.http.watch;

import static muster.protocol.acl.Capability.READ_JOB;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import muster.http.consul.ConsulWatches;
import muster.http.consul.Vantage;
import muster.http.edge.ApiException;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Stamps;
import muster.http.nomad.Visible;
import muster.http.nomad.allocation.AllocationQueries;
import muster.http.nomad.deployment.DeploymentQueries;
import muster.http.nomad.job.JobQueries;
import muster.http.nomad.node.NodeQueries;
import muster.http.query.Listing;
import muster.http.query.Query;
import muster.protocol.acl.Permissions;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.control.ControlPlane;
import muster.protocol.job.JobId;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import muster.protocol.watch.Watch;
import muster.protocol.watch.WatchDefinition;
import muster.protocol.watch.WatchTarget;

/** A watch's definition, as it is put and read, and the query that it stands for. */
final class WatchJson {
    private static final List<String> TYPES = Stream.concat(
                    Stream.of("jobs", "clients", "job", "deployments", "allocations"), ConsulWatches.TYPES.stream())
            .toList();
    private static final List<String> PARAMETERS = Stream.concat(
                    Stream.of("Job", "Node"), ConsulWatches.FIELDS.stream())
            .toList();
    private static final String REDACTED = "[redacted]";
    private static final int LONGEST_TEXT = 2048;
    private static final int HIGHEST_PORT = 65_535;

    private WatchJson() {}

    static WatchDefinition read(Fields body, String namespace) {
        for (String field : List.of("Args", "Handler", "Script")) {
            body.refuse(field, "a watch that is defined through the API runs no program; give it a Webhook");
        }
        // The last six are what a GET adds, so that its answer can be put back.
        body.allowOnly(Stream.concat(
                        PARAMETERS.stream(),
                        Stream.of(
                                "Type",
                                "Webhook",
                                "Namespace",
                                "Name",
                                "CreateIndex",
                                "ModifyIndex",
                                "DeliveredIndex",
                                "LastError"))
                .toArray(String[]::new));

        for (String field : List.of("Job", "Node")) {
            requireShort(field, body.text(field));
        }
        WatchTarget target = target(body, namespace);
        ObjectNode understood = describe(target);
        for (String field : PARAMETERS) {
            if (!understood.has(field) && body.asksFor(field)) {
                throw ApiException.badRequest(
                        "%s does not apply to this watch of type %s".formatted(field, body.text("Type")));
            }
        }
        Fields webhook = body.object("Webhook");
        return new WatchDefinition(target, webhook == null ? null : url(webhook));
    }

    private static WatchTarget target(Fields body, String namespace) {
        String type = body.requiredText("Type");
        if (ConsulWatches.TYPES.contains(type)) {
            return ConsulWatches.read(type, body);
        }
        Supplier<JobId> job = () -> new JobId(namespace, body.requiredText("Job"));
        return switch (type) {
            case "jobs" -> new WatchTarget.AllJobs(namespace);
            case "clients" -> new WatchTarget.AllClients();
            case "job" -> new WatchTarget.OneJob(job.get());
            case "deployments" -> new WatchTarget.JobDeployments(job.get());
            case "allocations" -> {
                if (body.text("Job").isEmpty() == body.text("Node").isEmpty()) {
                    throw ApiException.badRequest("a watch of allocations needs either Job or Node");
                }
                yield body.text("Node").isEmpty()
                        ? new WatchTarget.JobAllocations(job.get())
                        : new WatchTarget.NodeAllocations(body.text("Node"));
            }
            default ->
                throw ApiException.badRequest(
                        "unknown Type \"%s\": expected one of %s".formatted(type, String.join(", ", TYPES)));
        };
    }

    private static String url(Fields webhook) {
        webhook.allowOnly("URL");
        String text = webhook.requiredText("URL");
        requireShort("Webhook.URL", text);
        try {
            URI uri = new URI(text);
            if (uri.getHost() != null
                    && uri.getPort() <= HIGHEST_PORT
                    && String.valueOf(uri.getScheme()).matches("(?i)https?")) {
                return text;
            }
        } catch (URISyntaxException e) {
            throw ApiException.badRequest("Webhook.URL is malformed: " + e.getReason());
        }
        throw ApiException.badRequest("Webhook.URL must be an http or https URL with a host");
    }

    private static void requireShort(String field, String text) {
        if (text.length() > LONGEST_TEXT) {
            throw ApiException.badRequest("%s is longer than %d characters".formatted(field, LONGEST_TEXT));
        }
    }

    /** A webhook's URL may carry a credential, and so may what its failures say. */
    static ObjectNode write(ClusterState state, Watch watch, Permissions may) {
        ObjectNode json = describe(watch.definition().target())
                .put("Name", watch.name())
                .put("DeliveredIndex", watch.deliveredIndex())
                .put("LastError", may.isManagement() || watch.lastError().isEmpty() ? watch.lastError() : REDACTED)
                .setAll(Stamps.indexes(state.stamp(Table.WATCH.row(watch.name()))));
        DeclareWatches.agentOf(watch.name()).ifPresent(agent -> json.put("Agent", agent));
        return json.set(
                "Webhook",
                Json.orNull(
                        watch.definition().webhookUrl(),
                        url -> Json.object().put("URL", may.isManagement() ? url : REDACTED)));
    }

    private static ObjectNode describe(WatchTarget target) {
        return target instanceof WatchTarget.Discovery discovery
                ? ConsulWatches.describe(discovery)
                : meaningOf(target, Permissions.MANAGEMENT).definition();
    }

    /** A named watch belongs to no node, so it sees every user event. */
    static Query queryOf(WatchTarget target, ControlPlane control, Permissions may) {
        return target instanceof WatchTarget.Discovery discovery
                ? ConsulWatches.queryOf(
                        discovery, new Vantage("", control.status().self().datacenter()), may)
                : meaningOf(target, may).query();
    }

    private record Meaning(ObjectNode definition, Query query) {}

    private static Meaning meaningOf(WatchTarget target, Permissions may) {
        if (target instanceof WatchTarget.AllJobs all) {
            return new Meaning(typed("jobs").put("Namespace", all.namespace()), JobQueries.All.in(all.namespace()));
        }
        if (target instanceof WatchTarget.AllClients) {
            return new Meaning(typed("clients"), NodeQueries.All.PLAIN);
        }
        if (target instanceof WatchTarget.OneJob one) {
            return new Meaning(
                    typed("job", one.job()), JobQueries.ONE.of(one.job().key()));
        }
        if (target instanceof WatchTarget.JobDeployments of) {
            return new Meaning(
                    typed("deployments", of.job()), new DeploymentQueries.OfJob(of.job(), false, Listing.ALL));
        }
        if (target instanceof WatchTarget.JobAllocations of) {
            return new Meaning(
                    typed("allocations", of.job()), new AllocationQueries.OfJob(of.job(), false, Listing.ALL));
        }
        String nodeId = ((WatchTarget.NodeAllocations) target).nodeId();
        return new Meaning(
                typed("allocations").put("Node", nodeId),
                new AllocationQueries.OnNode(nodeId, Visible.wherever(may, READ_JOB), Listing.ALL));
    }

    private static ObjectNode typed(String type) {
        return Json.object().put("Type", type);
    }

    private static ObjectNode typed(String type, JobId job) {
        return typed(type).put("Namespace", job.namespace()).put("Job", job.id());
    }
}
