package muster.client.template;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import muster.client.state.StateFile;
import muster.client.task.TaskEnvironment;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskFiles;
import muster.client.template.data.Feed;
import muster.client.template.data.Inquiry;
import muster.client.template.value.Utf8;
import muster.client.template.value.Values;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.task.Template;
import org.jspecify.annotations.Nullable;

/** One template's destination, kept up to date. One thread at a time may use it. */
final class RenderedFile {
    /**
     * What the next agent needs, to leave a task alone whose file is current and to tell one that has not heard of a change.
     *
     * @param inputs the digest of what the file was rendered from
     * @param written the digest of its content
     * @param announced the digest of the content that the task started with, or was last told of
     */
    record Mark(Bytes inputs, Bytes written, Bytes announced) {}

    private static final Duration FILE_POLL = Duration.ofSeconds(2);
    private static final int MAX_WAIT_PER_MIN = 4;

    private final Template spec;
    private final TaskFiles files;
    private final StateFile<Mark> state;
    private final Inquiry inquiry;
    private final Renderer renderer;
    private final AtomicBoolean dataChanged = new AtomicBoolean();
    private @Nullable Mark mark;
    private Map<String, String> variables = Map.of();
    private boolean stale = true;
    private boolean forced;
    /** Whether this agent has rendered it, and so knows that it matches the servers' data. */
    private boolean confirmed;

    private @Nullable Instant firstChange;
    private Instant quietAt = Instant.MIN;
    private Instant filesCheckedAt = Instant.MIN;

    RenderedFile(int position, TaskContext task, TemplateSettings settings, Feed feed, Runnable wake) {
        spec = task.spec().templates().get(position);
        files = new TaskFiles(task);
        state = new StateFile<>(task.stateFolder().resolve("template-" + position), Mark.class);
        inquiry = new Inquiry(feed, () -> {
            dataChanged.set(true);
            wake.run();
        });
        renderer = new Renderer(spec, task, settings, inquiry);
    }

    Template spec() {
        return spec;
    }

    Inquiry inquiry() {
        return inquiry;
    }

    Map<String, String> variables() {
        return variables;
    }

    /** Takes over what an earlier agent rendered. Without a usable mark the file is simply rendered again. */
    void restore() {
        try {
            mark = state.read().orElse(null);
            Optional<byte[]> content = mark == null || !spec.env() ? Optional.empty() : onDisk();
            if (content.isPresent()) {
                variables = EnvFile.parse(Utf8.decode(content.get()));
            }
        } catch (IOException | IllegalArgumentException e) {
            mark = null;
        }
        confirmed = spec.once() && mark != null;
        stale = !confirmed;
    }

    /** Before a run. A file that is gone, as secrets are after a reboot, is rendered again whatever the policy. */
    void beforeRun(boolean renderAgain) throws IOException {
        boolean gone = mark != null && !Files.exists(destination(), LinkOption.NOFOLLOW_LINKS);
        if (gone) {
            mark = null;
        }
        if (gone || renderAgain) {
            renderer.forgetSource();
            forced = true;
            stale = true;
            confirmed = false;
        }
    }

    boolean exists() {
        return mark != null;
    }

    boolean isConfirmed() {
        return confirmed;
    }

    /** Renders it if that is due, and returns when to look again, if time alone can make it due. */
    Optional<Instant> update(Instant now, boolean urgent, Supplier<TaskEnvironment> environment) throws IOException {
        if (spec.once() && confirmed) {
            return Optional.empty();
        }
        if (renderer.readsFiles() && !now.isBefore(filesCheckedAt.plus(FILE_POLL))) {
            filesCheckedAt = now;
            dataChanged.compareAndSet(false, !stale && renderer.filesHaveChanged());
        }
        if (dataChanged.getAndSet(false)) {
            noteChange(now);
        }
        if (stale && confirmed && !urgent && now.isBefore(quietAt)) {
            return Optional.of(quietAt);
        }
        if (stale) {
            stale = false;
            Optional<Renderer.Rendering> rendering = renderer.render(environment.get());
            filesCheckedAt = now;
            if (rendering.isPresent()) {
                firstChange = null;
                accept(rendering.get());
            }
        }
        return renderer.readsFiles() ? Optional.of(filesCheckedAt.plus(FILE_POLL)) : Optional.empty();
    }

    /** With a {@code wait}, rendering is put off until the data has been quiet for its min, but no longer than its max. */
    private void noteChange(Instant now) {
        stale = true;
        Template.Wait wait = spec.quiescence();
        if (wait != null && wait.min() != null) {
            firstChange = requireNonNullElse(firstChange, now);
            Duration longest =
                    wait.max() == null || wait.max().isZero() ? wait.min().multipliedBy(MAX_WAIT_PER_MIN) : wait.max();
            quietAt = Collections.min(List.of(now.plus(wait.min()), firstChange.plus(longest)));
        }
    }

    private void accept(Renderer.Rendering rendering) throws IOException {
        Mark earlier = mark;
        if (forced || earlier == null || !earlier.inputs().equals(rendering.inputs())) {
            Bytes digest = Bytes.sha256(rendering.content());
            if (forced || earlier == null || !earlier.written().equals(digest)) {
                byte[] content = rendering.content().toArray();
                Map<String, String> parsed = spec.env() ? EnvFile.parse(Utf8.decode(content)) : Map.of();
                files.replace(destination(), content, Integer.parseInt(spec.perms(), 8), spec.uid(), spec.gid());
                variables = parsed;
            }
            remember(new Mark(rendering.inputs(), digest, earlier == null ? digest : earlier.announced()));
        }
        forced = false;
        confirmed = true;
        if (spec.once()) {
            inquiry.close();
        }
    }

    boolean isUnannounced() {
        return mark != null && !mark.written().equals(mark.announced());
    }

    void announced() throws IOException {
        Mark current = mark;
        if (current != null && isUnannounced()) {
            remember(new Mark(current.inputs(), current.written(), current.written()));
        }
    }

    private void remember(Mark changed) throws IOException {
        state.write(changed);
        mark = changed;
    }

    private Optional<byte[]> onDisk() throws IOException {
        return files.read(destination(), Values.MOST_CHARACTERS);
    }

    private Path destination() throws IOException {
        return files.resolve(spec.destination());
    }
}
