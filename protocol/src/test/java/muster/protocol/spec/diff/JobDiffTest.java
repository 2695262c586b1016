package muster.protocol.spec.diff;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.placement.Constraint;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class JobDiffTest {
    private final JobSpec job = SampleJobs.withEnv(SampleJobs.service("web", 2), "RELEASE", "old");

    @Test
    void equalJobsDoNotDiffer() {
        assertThat(lines(job, job, true)).isEmpty();
        assertThat(JobDiff.between(job, job, true).job().change()).isEqualTo(Change.NONE);
    }

    @Test
    void namesEachChangedValueUnderItsGroupAndTask() {
        JobSpec next = SampleJobs.withCommand(SampleJobs.withEnv(job, "RELEASE", "new"), "/bin/sleep", "1", "2")
                .withGroupCount("app", 3)
                .withMeta(Map.of("owner", ""));

        assertThat(lines(job, next, false))
                .containsExactly(
                        "web ADDED Meta[owner] >",
                        "app EDITED Count 2>3",
                        "main EDITED Env[RELEASE] old>new",
                        "main/Config EDITED args[0] 3600>1",
                        "main/Config ADDED args[1] >2");
    }

    @Test
    void aContextualDiffShowsTheRestOfAChangedBlock() {
        JobSpec next = SampleJobs.withResources(job, 100, 64);

        assertThat(lines(job, next, false)).containsExactly("main/Resources EDITED MemoryMB 300>64");
        assertThat(lines(job, next, true))
                .contains("main/Resources NONE CPU 100>100")
                .allMatch(line -> line.startsWith("main/Resources"));
    }

    @Test
    void portsAreMatchedByLabel() {
        JobSpec before = SampleJobs.withPorts(job, SampleJobs.port("a", 80), SampleJobs.port("b", 81));
        JobSpec after = SampleJobs.withPorts(job, SampleJobs.port("b", 82), SampleJobs.port("a", 80));

        assertThat(lines(before, after, false)).containsExactly("app/Network/Static Port EDITED Value 81>82");
    }

    @Test
    void namelessBlocksAndListItemsComeAndGoWhole() {
        JobSpec before = SampleJobs.withConstraints(job, new Constraint("a", "=", "1"));
        JobSpec after = SampleJobs.withConstraints(job, new Constraint("a", "=", "2"))
                .with(JobSpec::datacenters, List.of("*", "eu"));

        assertThat(lines(before, after, false))
                .contains(
                        "web/Datacenters ADDED Datacenters >eu",
                        "web/Constraint DELETED RTarget 1>",
                        "web/Constraint ADDED RTarget >2");
    }

    @Test
    void aNewJobIsAllAdditions() {
        assertThat(lines(null, job, false))
                .contains("main ADDED KillTimeout >5000000000")
                .allMatch(line -> line.contains(" ADDED "));
    }

    @Test
    void stoppingIsAChange() {
        BlockDiff stopped =
                JobDiff.between(job, job, false).withFlag("Stop", false, true).job();

        assertThat(stopped.change()).isEqualTo(Change.EDITED);
        assertThat(stopped.fields()).containsExactly(new FieldDiff(Change.EDITED, "Stop", "false", "true"));
    }

    private static List<String> lines(@Nullable JobSpec before, JobSpec after, boolean contextual) {
        JobDiff diff = JobDiff.between(before, after, contextual);
        Stream<BlockDiff> inner = diff.groups().stream()
                .flatMap(group -> Stream.concat(Stream.of(group.group()), group.tasks().stream()));
        return Stream.concat(Stream.of(diff.job()), inner)
                .flatMap(block -> lines(block.name(), block))
                .toList();
    }

    private static Stream<String> lines(String path, BlockDiff block) {
        return Stream.concat(
                block.fields().stream()
                        .map(field -> "%s %s %s %s>%s"
                                .formatted(path, field.change(), field.name(), field.before(), field.after())),
                block.blocks().stream().flatMap(inner -> lines(path + "/" + inner.name(), inner)));
    }
}
