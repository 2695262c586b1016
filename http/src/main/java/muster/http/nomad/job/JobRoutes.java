package muster.http.nomad.job;

import java.util.List;
import java.util.function.Supplier;
import muster.http.JobSettings;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;
import muster.http.query.Query;
import muster.protocol.control.ControlPlane;

/** Every route of jobs. */
public final class JobRoutes {
    private JobRoutes() {}

    public static List<Route> of(ControlPlane control, Reads reads, Writes writes, Supplier<JobSettings> settings) {
        JobIntake intake = new JobIntake(control, writes, settings);
        JobChanges changes = new JobChanges(writes);
        JobLaunches launches = new JobLaunches(writes);
        return List.of(
                reads.list(
                                "/v1/jobs",
                                (request, listing) -> new JobQueries.All(
                                        Namespaces.of(request),
                                        "",
                                        listing,
                                        request.parameters().flag("meta")))
                        .taking("meta"),
                reads.route(
                        "/v1/job/{job*}",
                        request -> JobQueries.ONE.of(Namespaces.job(request).key())),
                reads.route(
                        "/v1/job/{job*}/summary",
                        request -> JobQueries.SUMMARY.of(Namespaces.job(request).key())),
                reads.route("/v1/job/{job*}/actions", request -> new JobQueries.Actions(Namespaces.job(request))),
                reads.route("/v1/job/{job*}/scale", request -> new JobScaling.ScaleStatus(Namespaces.job(request))),
                reads.route("/v1/job/{job*}/versions", JobRoutes::versions).taking("diffs", "diff_version", "diff_tag"),
                reads.route("/v1/job/{job*}/submission", JobRoutes::submission).taking("version"),
                reads.list(
                                "/v1/scaling/policies",
                                (request, listing) -> new ScalingPolicies.All(
                                        Namespaces.of(request),
                                        request.parameters().text("job"),
                                        request.parameters().text("type"),
                                        listing))
                        .taking("job", "type"),
                reads.route("/v1/scaling/policy/{id}", request -> new ScalingPolicies.One(request.path("id"))),
                Route.put("/v1/jobs", request -> intake.register(request, null)),
                Route.put("/v1/job/{job*}", request -> intake.register(request, request.path("job"))),
                Route.put("/v1/jobs/parse", intake::parse).inline(),
                Route.put("/v1/validate/job", intake::validate),
                Route.put("/v1/job/{job*}/plan", new JobPlans(control, writes, intake)::plan),
                Route.delete("/v1/job/{job*}", changes::stop)
                        .taking("purge", "global", "eval_priority", "no_shutdown_delay"),
                Route.put("/v1/job/{job*}/evaluate", changes::evaluate),
                Route.put("/v1/job/{job*}/revert", changes::revert),
                Route.put("/v1/job/{job*}/stable", changes::setStability),
                Route.put("/v1/job/{job*}/scale", new JobScaling(writes)::scale),
                Route.put("/v1/job/{job*}/versions/{tag}/tag", changes::tag),
                Route.delete("/v1/job/{job*}/versions/{tag}/tag", changes::untag),
                Route.put("/v1/job/{job*}/dispatch", launches::dispatch).taking("idempotency_token"),
                Route.put("/v1/job/{job*}/dispatch/payload", launches::dispatchPayload)
                        .taking("idempotency_token"),
                Route.put("/v1/job/{job*}/periodic/force", launches::forcePeriodic));
    }

    private static Query versions(Request request) {
        Parameters parameters = request.parameters();
        return new JobQueries.Versions(
                Namespaces.job(request),
                parameters.flag("diffs"),
                parameters.number("diff_version"),
                parameters.text("diff_tag"));
    }

    private static Query submission(Request request) {
        if (!request.parameters().has("version")) {
            throw ApiException.badRequest("the parameter \"version\" is required");
        }
        return new JobQueries.Submitted(
                Namespaces.job(request), request.parameters().count("version"));
    }
}
