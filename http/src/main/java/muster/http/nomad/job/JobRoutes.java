package muster.http.nomad.job;

import static muster.protocol.acl.Capability.DEREGISTER_JOB;
import static muster.protocol.acl.Capability.DISPATCH_JOB;
import static muster.protocol.acl.Capability.EVALUATE_JOB;
import static muster.protocol.acl.Capability.FORCE_PERIODIC_JOB;
import static muster.protocol.acl.Capability.LIST_JOBS;
import static muster.protocol.acl.Capability.LIST_SCALING_POLICIES;
import static muster.protocol.acl.Capability.PARSE_JOB;
import static muster.protocol.acl.Capability.PLAN_JOB;
import static muster.protocol.acl.Capability.PURGE_JOB;
import static muster.protocol.acl.Capability.READ_JOB;
import static muster.protocol.acl.Capability.READ_JOB_SCALING;
import static muster.protocol.acl.Capability.READ_SCALING_POLICY;
import static muster.protocol.acl.Capability.REGISTER_JOB;
import static muster.protocol.acl.Capability.REVERT_JOB;
import static muster.protocol.acl.Capability.SCALE_JOB;
import static muster.protocol.acl.Capability.STABLE_JOB;
import static muster.protocol.acl.Capability.SUBMIT_JOB;
import static muster.protocol.acl.Capability.TAG_JOB_VERSION;

import java.util.List;
import java.util.function.Supplier;
import muster.http.JobSettings;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.Visible;
import muster.http.nomad.Writes;
import muster.http.query.Query;
import muster.protocol.acl.Realm;
import muster.protocol.control.ControlPlane;

/** Every route of jobs. */
public final class JobRoutes {
    /** The job names its namespace, so the handler asks again once it has read it. */
    private static final Rule REGISTERS = Rules.onSome(Realm.NAMESPACE, SUBMIT_JOB, REGISTER_JOB);

    private static final Rule STOPS = Rules.inNamespace(SUBMIT_JOB, PURGE_JOB)
            .or(Rules.inNamespace(DEREGISTER_JOB)
                    .and(ask -> !ask.request().parameters().flag("purge")));

    private JobRoutes() {}

    public static List<Route> of(ControlPlane control, Reads reads, Writes writes, Supplier<JobSettings> settings) {
        JobIntake intake = new JobIntake(control, writes, settings);
        JobChanges changes = new JobChanges(writes);
        JobLaunches launches = new JobLaunches(writes);
        return List.of(
                reads.list(
                                "/v1/jobs",
                                (request, listing) -> new JobQueries.All(
                                        Visible.of(request, LIST_JOBS),
                                        "",
                                        listing,
                                        request.parameters().flag("meta")))
                        .taking("meta")
                        .needs(Rules.listing(LIST_JOBS)),
                reads.route(
                                "/v1/job/{job*}",
                                request -> JobQueries.ONE.of(
                                        Namespaces.job(request).key()))
                        .needs(Rules.inNamespace(READ_JOB)),
                reads.route(
                                "/v1/job/{job*}/summary",
                                request -> JobQueries.SUMMARY.of(
                                        Namespaces.job(request).key()))
                        .needs(Rules.inNamespace(READ_JOB)),
                reads.route("/v1/job/{job*}/actions", request -> new JobQueries.Actions(Namespaces.job(request)))
                        .needs(Rules.inNamespace(READ_JOB)),
                reads.route("/v1/job/{job*}/scale", request -> new JobScaling.ScaleStatus(Namespaces.job(request)))
                        .needs(Rules.inNamespace(READ_JOB, READ_JOB_SCALING)),
                reads.route("/v1/job/{job*}/versions", JobRoutes::versions)
                        .taking("diffs", "diff_version", "diff_tag")
                        .needs(Rules.inNamespace(READ_JOB)),
                reads.route("/v1/job/{job*}/submission", JobRoutes::submission)
                        .taking("version")
                        .needs(Rules.inNamespace(READ_JOB)),
                reads.list(
                                "/v1/scaling/policies",
                                (request, listing) -> new ScalingPolicies.All(
                                        Visible.of(
                                                request,
                                                request.caller()
                                                                .permissions()
                                                                .allowsSome(Realm.NAMESPACE, LIST_SCALING_POLICIES)
                                                        ? LIST_SCALING_POLICIES
                                                        : READ_JOB),
                                        request.parameters().text("job"),
                                        request.parameters().text("type"),
                                        listing))
                        .taking("job", "type")
                        .needs(Rules.listing(LIST_SCALING_POLICIES)
                                .or(Rules.listing(LIST_JOBS).and(Rules.listing(READ_JOB)))),
                reads.route(
                                "/v1/scaling/policy/{id}",
                                request -> ScalingPolicies.One.in(control.view(), request.path("id")))
                        .needs(Rules.of(ScalingPolicies::ownerOf, READ_SCALING_POLICY, READ_JOB)),
                Route.put("/v1/jobs", request -> intake.register(request, null)).needs(REGISTERS),
                Route.put("/v1/job/{job*}", request -> intake.register(request, request.path("job")))
                        .needs(REGISTERS),
                Route.put("/v1/jobs/parse", intake::parse)
                        .inline()
                        .needs(Rules.inNamespace(PARSE_JOB, SUBMIT_JOB, REGISTER_JOB)),
                Route.put("/v1/validate/job", intake::validate)
                        .needs(Rules.onSome(Realm.NAMESPACE, READ_JOB, SUBMIT_JOB)),
                Route.put("/v1/job/{job*}/plan", new JobPlans(control, writes, intake)::plan)
                        .needs(Rules.onSome(Realm.NAMESPACE, SUBMIT_JOB, PLAN_JOB)),
                Route.delete("/v1/job/{job*}", changes::stop)
                        .taking("purge", "global", "eval_priority", "no_shutdown_delay")
                        .needs(STOPS),
                Route.put("/v1/job/{job*}/evaluate", changes::evaluate)
                        .needs(Rules.inNamespace(SUBMIT_JOB, EVALUATE_JOB)),
                Route.put("/v1/job/{job*}/revert", changes::revert).needs(Rules.inNamespace(SUBMIT_JOB, REVERT_JOB)),
                Route.put("/v1/job/{job*}/stable", changes::setStability)
                        .needs(Rules.inNamespace(SUBMIT_JOB, STABLE_JOB)),
                Route.put("/v1/job/{job*}/scale", new JobScaling(writes)::scale)
                        .needs(Rules.inNamespace(SUBMIT_JOB, SCALE_JOB)),
                Route.put("/v1/job/{job*}/versions/{tag}/tag", changes::tag)
                        .needs(Rules.inNamespace(SUBMIT_JOB, TAG_JOB_VERSION)),
                Route.delete("/v1/job/{job*}/versions/{tag}/tag", changes::untag)
                        .needs(Rules.inNamespace(SUBMIT_JOB, TAG_JOB_VERSION)),
                Route.put("/v1/job/{job*}/dispatch", launches::dispatch)
                        .taking("idempotency_token")
                        .needs(Rules.inNamespace(DISPATCH_JOB)),
                Route.put("/v1/job/{job*}/dispatch/payload", launches::dispatchPayload)
                        .taking("idempotency_token")
                        .needs(Rules.inNamespace(DISPATCH_JOB)),
                Route.put("/v1/job/{job*}/periodic/force", launches::forcePeriodic)
                        .needs(Rules.inNamespace(SUBMIT_JOB, DISPATCH_JOB, FORCE_PERIODIC_JOB)));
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
