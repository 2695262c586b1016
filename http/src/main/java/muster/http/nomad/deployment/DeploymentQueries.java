package muster.http.nomad.deployment;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import muster.http.json.Json;
import muster.http.nomad.Incarnations;
import muster.http.nomad.Visible;
import muster.http.query.AgeOrder;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Lookup;
import muster.http.query.Query;
import muster.protocol.deployment.Deployment;
import muster.protocol.job.Job;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** The reads of deployments. */
public final class DeploymentQueries {
    public static final Lookup<Deployment> ONE =
            new Lookup<>(Table.DEPLOYMENT, "deployment", ClusterState::deployment, DeploymentJson::write);

    private DeploymentQueries() {}

    private static Answer page(ClusterState state, Listing listing, Stream<Deployment> deployments) {
        return listing.page(deployments, layout(state, listing));
    }

    private static Listing.Layout<Deployment> layout(ClusterState state, Listing listing) {
        return Listing.Layout.of(
                deployment -> listing.byCreation(state, Table.DEPLOYMENT.row(deployment.id())),
                deployment -> DeploymentJson.write(state, deployment));
    }

    private static List<Scope> scopesOf(JobId job) {
        return List.of(Table.JOB_DEPLOYMENTS.row(job), Table.JOB_SPEC.row(job));
    }

    private static Stream<Deployment> of(ClusterState state, JobId job, boolean anyIncarnation) {
        JobVersion current = state.currentVersion(job);
        return Job.orEmpty(state.job(job), job).deployments().values().stream()
                .filter(deployment -> anyIncarnation || Incarnations.isPresent(current, deployment.version()));
    }

    public record All(AgeOrder ages, Visible visible, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.DEPLOYMENT.startingWith(listing.prefix()));
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.pageInOrder(
                    listing.onwardByCreation(state, Table.DEPLOYMENT, ages, state::deployment)
                            .filter(deployment -> visible.shows(deployment.job())),
                    layout(state, listing));
        }
    }

    /** A job's deployments, and with {@code anyIncarnation} also those of an earlier job of the same name. */
    public record OfJob(JobId job, boolean anyIncarnation, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return scopesOf(job);
        }

        @Override
        public Answer answer(ClusterState state) {
            return page(
                    state,
                    listing,
                    of(state, job, anyIncarnation)
                            .filter(deployment -> deployment.id().startsWith(listing.prefix())));
        }
    }

    /** A job without one has the answer {@code null}, which is no 404. */
    record Latest(JobId job) implements Query {
        @Override
        public List<Scope> scopes() {
            return scopesOf(job);
        }

        @Override
        public Answer answer(ClusterState state) {
            Deployment latest = of(state, job, false)
                    .max(Comparator.comparingInt(Deployment::ordinal))
                    .orElse(null);
            return Answer.of(Json.orNull(latest, deployment -> DeploymentJson.write(state, deployment)));
        }
    }
}
