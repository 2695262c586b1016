package muster.protocol.spec.diff;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import org.jspecify.annotations.Nullable;

/** What changed between two versions of a job. Each block's name is the job's ID, or the group's or task's name. */
public record JobDiff(BlockDiff job, List<GroupDiff> groups) {

    public record GroupDiff(BlockDiff group, List<BlockDiff> tasks) {}

    /**
     * Compares two versions, either of which may be missing. A contextual diff also lists the unchanged fields of each
     * changed block, other than the job, its groups and its tasks.
     */
    public static JobDiff between(@Nullable JobSpec before, @Nullable JobSpec after, boolean contextual) {
        JobSpec either = after == null ? before : after;
        Differ differ = new Differ(contextual);
        BlockDiff job = differ.outline(either == null ? "" : either.id(), before, after, "groups", "update");
        List<GroupDiff> groups = Differ.paired(
                before == null ? List.of() : before.groups(),
                after == null ? List.of() : after.groups(),
                GroupSpec::name,
                (name, was, is) -> group(differ, name, was, is));
        return new JobDiff(job, job.change() == Change.NONE ? List.of() : groups);
    }

    /** Adds the change of a flag that is kept beside the specification, such as {@code Stop}. */
    public JobDiff withFlag(String name, boolean before, boolean after) {
        if (before == after) {
            return this;
        }
        FieldDiff flag = new FieldDiff(Change.EDITED, name, Boolean.toString(before), Boolean.toString(after));
        List<FieldDiff> fields = Stream.concat(job.fields().stream(), Stream.of(flag))
                .sorted(Comparator.comparing(FieldDiff::name))
                .toList();
        Change change = job.change() == Change.NONE ? Change.EDITED : job.change();
        return new JobDiff(new BlockDiff(change, job.name(), fields, job.blocks()), groups);
    }

    private static GroupDiff group(Differ differ, String name, @Nullable GroupSpec before, @Nullable GroupSpec after) {
        BlockDiff group = differ.outline(name, before, after, "tasks");
        List<BlockDiff> tasks = Differ.paired(
                before == null ? List.of() : before.tasks(),
                after == null ? List.of() : after.tasks(),
                TaskSpec::name,
                (task, was, is) -> differ.outline(task, was, is));
        return new GroupDiff(group, group.change() == Change.NONE ? List.of() : tasks);
    }
}
