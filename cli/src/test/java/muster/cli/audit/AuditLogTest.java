package muster.cli.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import muster.cli.FakeAgent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditLogTest {
    private static final String EVENTS = "GET /v1/audit/events";

    @RegisterExtension
    final FakeAgent agent = new FakeAgent();

    @Test
    void readsEveryPageEvenAnEmptyOne() {
        agent.on(EVENTS, new FakeAgent.Answer(200, Map.of("X-Nomad-NextToken", "500"), "[]"))
                .on(
                        EVENTS,
                        "[{'Index': 812, 'Time': '2026-12-25T02:41:45.120Z', 'Type': 'JobRegistered', 'Summary': 'version 3'}]");

        assertThat(agent.run("audit", "log", "-entity", "job/default/web").out())
                .contains("812", "JobRegistered: version 3");
        assertThat(agent.last(EVENTS).parameter("next_token")).isEqualTo("500");
        assertThat(agent.last(EVENTS).parameter("entity")).isEqualTo("job/default/web");
    }

    @Test
    void anAccessorIsShortUnlessAskedForAndNeverShiftsTheColumns() {
        String accessor = "745b608e-8d0b-4b5d-9a90-b5b7f06e103d";
        agent.on(EVENTS, "[{'Index': 3, 'Actor': '%s', 'Entity': 'kv'}]".formatted(accessor));

        List<String> brief = agent.run("audit", "log").out().lines().toList();
        List<String> whole = agent.run("audit", "log", "-verbose").out().lines().toList();

        assertThat(brief.get(1)).contains("745b608e ");
        assertThat(whole.get(1)).contains(accessor);
        assertThat(List.of(brief, whole))
                .allSatisfy(lines -> assertThat(lines.get(1).indexOf("kv"))
                        .isEqualTo(lines.get(0).indexOf("Entity")));
    }

    @Test
    void followingAsksOnlyForWhatIsNew() {
        agent.on(EVENTS, "[{'Index': 3}]").on(EVENTS, FakeAgent.Answer.text(403, "denied"));

        assertThat(agent.run("audit", "log", "-follow", "-json").out()).isEqualTo("{\"Index\":3}\n");
        assertThat(agent.last(EVENTS).parameter("from"))
                .as("after the page's index")
                .isEqualTo("8");
    }

    @ParameterizedTest
    @CsvSource({
        "90m, 2026-12-25T10:30:00Z",
        "2h ago, 2026-12-25T10:00:00Z",
        "1 day 30 minutes ago, 2026-12-24T11:30:00Z",
        "now, 2026-12-25T12:00:00Z",
        "2026-01-02 03:04:05z, 2026-01-02T03:04:05Z",
        "2d, 2026-12-23T12:00:00Z",
        "2026-01-02T03:04:05+01:00, 2026-01-02T02:04:05Z"
    })
    void aMomentIsAnAgeOrATime(String text, Instant expected) {
        assertThat(Moments.parse(text, Instant.parse("2026-12-25T12:00:00Z"))).isEqualTo(expected);
    }

    @Test
    void anythingElseIsRefused() {
        assertThat(agent.run("audit", "log", "-since", "yesterday").err()).contains("\"yesterday\" is not a time");
    }
}
