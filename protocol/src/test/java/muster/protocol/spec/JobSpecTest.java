package muster.protocol.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import muster.protocol.spec.field.Draft;
import org.junit.jupiter.api.Test;

class JobSpecTest {
    private final JobSpec job = SampleJobs.periodic("report", "@daily").withMeta(Map.of("a", "1", "b", "2"));

    @Test
    void aCopyChangesOnlyTheNamedField() {
        JobSpec urgent = job.with(JobSpec::priority, 70);

        assertThat(urgent.priority()).isEqualTo(70);
        assertThat(urgent.with(JobSpec::priority, 50)).isEqualTo(job);
    }

    @Test
    void aCopyNeedsAnAccessorAndNotAnyFunction() {
        assertThatThrownBy(() -> job.with(JobSpec::hashCode, 1)).hasMessage("hashCode is no component of JobSpec");
    }

    @Test
    void aChildIsNotPeriodicAndAddsToItsParentsMeta() {
        JobSpec child = job.asChild("report/periodic-1", Map.of("b", "3"));

        assertThat(child.id()).isEqualTo(child.name()).isEqualTo("report/periodic-1");
        assertThat(child.periodic()).isNull();
        assertThat(child.meta()).isEqualTo(Map.of("a", "1", "b", "3"));
    }

    @Test
    void scalingChangesOneGroup() {
        JobSpec scaled = SampleJobs.plusGroup(job, "other", 2).withGroupCount("other", 5);

        assertThat(scaled.groups()).extracting(GroupSpec::count).containsExactly(1, 5);
    }

    @Test
    void aDraftOfARecordBuildsThatRecord() {
        assertThat(Draft.of(job).build()).isEqualTo(job);
    }
}
