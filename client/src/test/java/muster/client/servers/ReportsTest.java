package muster.client.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class ReportsTest {
    private static int firstBatchOf(int reports, int bytesEach) {
        ClientReport report = new ClientReport(1, ClientStatus.RUNNING, "x".repeat(bytesEach), TreePMap.empty(), null);
        return Reports.firstBatchOf(
                        IntStream.range(0, reports).boxed().collect(Collectors.toMap(n -> "id-" + n, n -> report)))
                .size();
    }

    @Test
    void aBatchStaysWellInsideOneWriteButIsNeverEmpty() {
        assertThat(firstBatchOf(150, 100)).isEqualTo(100);
        assertThat(firstBatchOf(150, 20_000)).isEqualTo(26);
        assertThat(firstBatchOf(2, 600_000)).isOne();
    }
}
