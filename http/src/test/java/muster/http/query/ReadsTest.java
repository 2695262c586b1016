package muster.http.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import muster.http.RunningApi;
import muster.http.Wire;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReadsTest {
    @RegisterExtension
    final RunningApi api = new RunningApi();

    private long change(String job, int priority) {
        return api.register(SampleJobs.service(job, 1).with(JobSpec::priority, priority))
                .json()
                .get("JobModifyIndex")
                .asLong();
    }

    @Test
    void aBlockingQueryWakesForItsOwnResultAlone() {
        change("other", 50);
        long index = change("web", 50);
        CompletableFuture<RunningApi.Response> waiting = api.getLater("/v1/job/web?index=" + index);
        api.awaitParked(1);

        change("other", 60);
        long changed = change("web", 70);

        assertThat(waiting.join().index()).isEqualTo(changed);
        assertThat(waiting.join().json().get("Priority").asInt()).isEqualTo(70);
        api.awaitParked(0);
    }

    @Test
    void aFilteredListSleepsThroughChangesThatItDoesNotShow() {
        change("web", 50);
        String path = "/v1/jobs?filter=" + RunningApi.escaped("Priority == 70");
        CompletableFuture<RunningApi.Response> waiting =
                api.getLater(path + "&index=" + api.get(path).index());
        api.awaitParked(1);

        change("web", 60);
        assertThat(api.get(path).json()).isEmpty();
        change("web", 70);

        assertThat(waiting.join().each("ID")).containsExactly("web");
    }

    @Test
    void aWaitWithNoUnitIsMillisecondsAndEndsWithTheSameResult() {
        long index = change("web", 50);

        RunningApi.Response reply = api.get("/v1/job/web?wait=100&index=" + index);

        assertThat(reply.index()).isEqualTo(index);
        assertThat(reply.header("X-Nomad-KnownLeader")).isEqualTo("true");
        assertThat(reply.header("X-Nomad-LastContact")).isEqualTo("0");
    }

    @Test
    void equalQueriesShareOneEvaluationForEachChange() {
        long index = change("web", 50);
        List<Wire> callers = Stream.generate(() -> api.open("/v1/job/web?index=" + index))
                .limit(50)
                .toList();
        api.awaitParked(50);
        assertThat(api.metric("nomad.http.subscriptions")).isEqualTo(1);

        change("web", 60);

        assertThat(callers).allSatisfy(caller -> assertThat(caller.head()).contains(" 200 "));
        change("unrelated", 50);
        api.get("/v1/job/web");
        assertThat(api.metric("nomad.http.evaluations")).isEqualTo(2);
    }

    @Test
    void aStreamFollowsAJobFromAbsenceToAbsence() {
        change("other", 50);
        Wire stream = api.stream("/v1/job/web");
        assertThat(stream.frame())
                .extracting(Wire.Frame::event, frame -> frame.data().isNull())
                .containsExactly("absent", true);

        api.delete("/v1/job/other?purge=true");
        long registered = change("web", 50);
        assertThat(stream.frame())
                .isEqualTo(new Wire.Frame(
                        registered, "result", api.get("/v1/job/web").json()));

        api.delete("/v1/job/web?purge=true");
        Wire.Frame last = stream.frame();
        assertThat(last.event()).isEqualTo("absent");
        assertThat(last.id()).isGreaterThan(registered);
    }

    @Test
    void aResumedStreamNeitherRepeatsNorMisses() {
        long seen = change("web", 50);
        Wire upToDate = api.stream("/v1/job/web", "Last-Event-ID: " + seen);

        long missed = change("web", 60);

        assertThat(upToDate.frame().id()).isEqualTo(missed);
        assertThat(api.stream("/v1/job/web", "Last-Event-ID: " + seen).frame().id())
                .isEqualTo(missed);
    }

    @Test
    void withoutALeaderOnlyStaleReadsAreAnswered() {
        change("web", 50);
        api.cluster.leaderless = true;

        api.get("/v1/jobs").isRefused(503, "leader");
        api.get("/v1/status/leader").isRefused(503, "No cluster leader");
        api.register(SampleJobs.service("late", 1)).isRefused(503, "leader");
        RunningApi.Response stale = api.get("/v1/jobs?stale");
        assertThat(stale.each("ID")).containsExactly("web");
        assertThat(stale.header("X-Nomad-KnownLeader")).isEqualTo("false");
        assertThat(api.get("/v1/status/leader?stale").json().asText()).isEmpty();
    }

    @Test
    void aServerThatHasLoadedNothingDoesNotPassForAnEmptyCluster() {
        api.cluster.leaderless = true;

        api.get("/v1/jobs?stale").isRefused(503, "journal");
    }

    @Test
    void thePastIsReadByIndexOrTimeWithinRetention() {
        change("early", 50);
        long first = change("web", 50);
        api.cluster.advance(Duration.ofHours(1));
        long second = change("web", 60);
        api.delete("/v1/job/web?purge=true");

        assertThat(api.get("/v1/job/web?at=" + second).json().get("Priority").asInt())
                .isEqualTo(60);
        assertThat(api.get("/v1/job/web?at=2026-01-01T00:30:00Z")
                        .json()
                        .get("Priority")
                        .asInt())
                .isEqualTo(50);
        api.get("/v1/job/web?at=" + (first - 1)).isRefused(404, "job not found");
        api.get("/v1/jobs?at=9999").isRefused(400, "future");
        api.get("/v1/jobs?at=2999-01-01T00:00:00Z").isRefused(400, "future");
        api.get("/v1/jobs?at=yesterday").isRefused(400, "yesterday");
        api.cluster.oldest = second;
        api.get("/v1/jobs?at=1").isRefused(410, "oldest index kept is " + second);
        api.get("/v1/jobs?at=2026-01-01T00:30:00Z").isRefused(410, "retention");
    }

    @Test
    void pagesCoverAListOnceInEitherDirection() {
        List<String> names = List.of("a", "b/c", "d&e=f", "g", "\u00fc");
        names.forEach(name -> api.cluster.register(SampleJobs.batch(name, 1)));

        assertThat(pages("/v1/jobs?per_page=2"))
                .containsExactly(names.subList(0, 2), names.subList(2, 4), names.subList(4, 5));
        assertThat(pages("/v1/jobs?per_page=3&reverse=true&namespace=*"))
                .containsExactly(List.of("\u00fc", "g", "d&e=f"), List.of("b/c", "a"));
        assertThat(api.get("/v1/evaluations").each("JobID")).isEqualTo(names);
        assertThat(api.get("/v1/jobs?prefix=b/").each("ID")).containsExactly("b/c");
        api.get("/v1/jobs?next_token=nonsense").isRefused(400, "next_token");
    }

    @Test
    void pagesOfThingsWithRandomIdsGoByAge() {
        List.of("e", "d", "c", "b", "a").forEach(name -> api.cluster.register(SampleJobs.batch(name, 1)));
        List<String> ids = api.get("/v1/evaluations").each("ID");

        assertThat(pages("/v1/evaluations?per_page=3")).containsExactly(ids.subList(0, 3), ids.subList(3, 5));
        assertThat(pages("/v1/evaluations?per_page=3&reverse=true"))
                .containsExactly(List.of(ids.get(4), ids.get(3), ids.get(2)), List.of(ids.get(1), ids.get(0)));
        assertThat(pages("/v1/evaluations?per_page=1&job=b")).containsExactly(List.of(ids.get(3)));
        assertThat(pages("/v1/evaluations?per_page=1&prefix=" + ids.get(2))).containsExactly(List.of(ids.get(2)));

        long before = api.cluster.view().index();
        String newest = api.cluster.register(SampleJobs.batch("f", 1));
        assertThat(pages("/v1/evaluations?per_page=5")).containsExactly(ids, List.of(newest));
        assertThat(pages("/v1/evaluations?per_page=5&at=" + before)).containsExactly(ids);
    }

    private List<List<String>> pages(String path) {
        List<List<String>> pages = new ArrayList<>();
        String token = "";
        do {
            RunningApi.Response page = api.get(path + "&next_token=" + token);
            pages.add(page.each("ID"));
            token = page.header("X-Nomad-NextToken");
        } while (!token.isEmpty());
        return pages;
    }
}
