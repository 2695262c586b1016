package muster.http.edge;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class UsageTest {
    private final AtomicLong nanos = new AtomicLong();
    private final Usage usage = new Usage(nanos::get);

    private Usage.Tab request(String caller, String route) {
        Usage.Tab tab = usage.open(InetAddress.getLoopbackAddress());
        tab.routed("GET", route);
        tab.admitted(caller);
        return tab;
    }

    private void answer(String caller, Duration took, int bytes) {
        Usage.Tab tab = request(caller, "/v1/jobs");
        nanos.addAndGet(took.toNanos());
        tab.answered(200, false);
        tab.sent(bytes);
    }

    @Test
    void aFloodOfCheapReadsOutweighsOneSlowRequest() {
        answer("slow", Duration.ofSeconds(5), 100);
        for (int each = 0; each < 1000; each++) {
            answer("flood", Duration.ofNanos(20_000), 100);
        }

        assertThat(usage.costs()).map(cost -> cost.source().caller()).containsExactly("flood", "slow");
        assertThat(usage.costs().get(0).requests()).isEqualTo(1000);
    }

    @Test
    void waitingForAChangeIsHeldAndCostsNothing() {
        Usage.Tab query = request("patient", "/v1/nodes");
        query.charge();
        Runnable release = query.hold();
        nanos.addAndGet(Duration.ofSeconds(30).toNanos());
        assertThat(usage.holdings().get(0).routes()).containsEntry("GET /v1/nodes", 1L);

        query.answered(200, false);
        release.run();

        assertThat(usage.holdings()).isEmpty();
        assertThat(usage.costs().get(0).seconds()).isZero();
        assertThat(usage.costs().get(0).requests()).isOne();
    }

    @Test
    void costsAreForgottenAfterTwoPeriods() {
        answer("once", Duration.ZERO, 1);
        nanos.addAndGet(Usage.PERIOD.toNanos());
        assertThat(usage.costs()).hasSize(1);

        nanos.addAndGet(Usage.PERIOD.toNanos());
        assertThat(usage.costs()).isEmpty();
    }

    @Test
    void callersBeyondTheBoundCountTogether() {
        for (int each = 0; each < Usage.MOST_ACCOUNTS + 500; each++) {
            answer("caller-" + each, Duration.ZERO, 1);
        }

        assertThat(usage.costs()).hasSize(Usage.MOST_ACCOUNTS + 1);
        assertThat(usage.costs().get(0).source().caller()).isEqualTo(Usage.OTHERS);
        assertThat(usage.costs().get(0).requests()).isEqualTo(500);
    }
}
