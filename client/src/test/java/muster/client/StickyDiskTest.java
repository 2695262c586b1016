package muster.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.job.JobId;
import muster.protocol.node.Capacity;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.placement.EphemeralDisk;
import org.junit.jupiter.api.Test;

class StickyDiskTest extends NodeFixture {
    private static final Claim CLAIM = new Claim(new Capacity(100, 64, 10), List.of());

    private String replaced(boolean sticky) {
        String script = "echo x >> local/runs; echo y >> ../alloc/data/runs; cat local/runs ../alloc/data/runs";
        JobSpec job = SampleJobs.editGroup(
                Jobs.batch(Jobs.task(script)),
                group -> group.with(GroupSpec::ephemeralDisk, new EphemeralDisk(sticky, false, 300)));
        String first = run(job, ClientStatus.COMPLETE);
        return reaches(place(cluster.view().currentVersion(JobId.of(job)), CLAIM, first, null), ClientStatus.COMPLETE);
    }

    @Test
    void aReplacementOnTheSameNodeKeepsTheFilesOnlyIfTheDiskIsSticky() throws IOException {
        assertThat(output(replaced(true))).isEqualTo("x\nx\ny\ny\n");
        assertThat(output(replaced(false))).isEqualTo("x\ny\n");
    }

    @Test
    void aCrowdedNodeKeepsAStickyDiskUntilItsReplacementHasTakenIt() throws IOException {
        gc = new ClientSettings.Gc(Duration.ofMinutes(1), 1, 100, 100);
        restartAgent();

        assertThat(output(replaced(true))).isEqualTo("x\nx\ny\ny\n");
    }
}
