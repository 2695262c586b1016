package muster.protocol.spec.check;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Copyable.Accessor;
import muster.protocol.spec.task.Artifact;
import muster.protocol.spec.task.ArtifactSource;
import muster.protocol.spec.task.Checksum;
import muster.protocol.spec.task.Template;

/** The rules for the blocks that put files into a task's folder: {@code template} and {@code artifact}. */
final class FileRules {
    private FileRules() {}

    static void task(Place<TaskSpec> at) {
        at.each(TaskSpec::templates, FileRules::template);
        at.distinct(
                TaskSpec::templates,
                at.value().templates().stream().map(Template::destination).filter(path -> !path.isEmpty()));
        at.each(TaskSpec::artifacts, FileRules::artifact);
    }

    private static void template(Place<Template> at) {
        Template template = at.value();
        if (template.source().isEmpty() == template.data().isEmpty()) {
            at.error("needs either source or data" + (template.source().isEmpty() ? "" : ", not both"));
        }
        at.required(Template::destination);
        destination(at, Template::destination);
        at.oneOf(Template::changeMode, List.of("restart", "signal", "script", "noop"));
        if (template.changeMode().equals("signal")) {
            at.required(Template::changeSignal);
            TaskRules.signal(at, Template::changeSignal);
            at.require(
                    !template.env(),
                    Template::changeMode,
                    "cannot be \"signal\" with env = true: a signal does not change a task's environment");
        }
        at.require(
                !template.changeMode().equals("script") || template.changeScript() != null,
                Template::changeScript,
                "is required with change_mode \"script\"");
        at.block(Template::changeScript, script -> {
            script.required(Template.ChangeScript::command);
            script.positive(Template.ChangeScript::timeout);
        });
        at.notShorter(Template::splay, Duration.ZERO);
        at.require(
                template.perms().matches("0*[0-7]{1,4}"),
                Template::perms,
                "must be octal, such as \"644\", not " + Wording.quote(template.perms()));
        at.block(Template::quiescence, wait -> {
            wait.notShorter(Template.Wait::min, Duration.ZERO);
            wait.notShorter(Template.Wait::max, requireNonNullElse(wait.value().min(), Duration.ZERO));
        });
        if (!template.vaultGrace().isZero()) {
            at.warn(Template::vaultGrace, "has no effect: Muster does not support Vault");
        }
    }

    private static void artifact(Place<Artifact> at) {
        Artifact artifact = at.value();
        at.required(Artifact::source);
        at.oneOf(Artifact::mode, List.of("any", "file", "dir"));
        destination(at, Artifact::destination);
        String checksum = artifact.options().getOrDefault("checksum", "").strip();
        // What holds a reference is known only on the client, which judges it in the same way.
        try {
            if (!checksum.isEmpty() && !checksum.startsWith(Checksum.LISTED) && !checksum.contains("${")) {
                Checksum.parse(checksum);
            }
        } catch (IllegalArgumentException e) {
            at.error(Artifact::options, "checksum", String.valueOf(e.getMessage()));
        }
        try {
            if (!artifact.source().isEmpty() && !artifact.source().startsWith("${")) {
                ArtifactSource.parse(artifact.source(), artifact.options());
            }
        } catch (IllegalArgumentException e) {
            at.warn(Artifact::source, "will fail the task: " + e.getMessage());
        }
    }

    private static <R extends Record> void destination(Place<R> at, Accessor<R, String> field) {
        at.require(TaskRules.staysInside(field.present(at.value())), field, "escapes the allocation's directory");
    }
}
