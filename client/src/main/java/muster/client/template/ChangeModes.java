package muster.client.template;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.client.os.Signal;
import muster.client.task.TaskEnvironment;
import muster.client.task.TaskEvents;
import muster.client.task.hook.TaskContext;
import muster.protocol.spec.task.Template;

/** Tells a task that some of its templates have changed, each in its own way. */
record ChangeModes(TaskContext task) {
    private static final int SHOWN_OUTPUT = 200;

    /** One restart stands for every signal and script, and a signal is sent once however many templates ask for it. */
    void announce(List<Template> changed) {
        List<Template> restarting = withMode(changed, "restart");
        if (!restarting.isEmpty()) {
            task.restart(reason(restarting));
            return;
        }
        withMode(changed, "signal").stream()
                .collect(Collectors.groupingBy(
                        each -> Signal.named(each.changeSignal()), LinkedHashMap::new, Collectors.toList()))
                .forEach((signal, templates) -> task.signal(signal, reason(templates)));
        withMode(changed, "script").stream()
                .map(Template::changeScript)
                .distinct()
                .forEach(script -> run(requireNonNull(script)));
    }

    private static List<Template> withMode(List<Template> templates, String mode) {
        return templates.stream().filter(each -> each.changeMode().equals(mode)).toList();
    }

    private static String reason(List<Template> templates) {
        return "Template re-rendered: "
                + templates.stream().map(Template::destination).collect(Collectors.joining(", "));
    }

    private void run(Template.ChangeScript script) {
        TaskEnvironment environment = task.environment();
        List<String> command = Stream.concat(Stream.of(script.command()), script.args().stream())
                .map(environment::interpolate)
                .toList();
        String subject = "Template's change script " + script.command();
        var unused = task.runScript(command, script.timeout()).whenComplete((result, failure) -> {
            if (failure == null && result.exitCode() == 0) {
                task.emit(TaskEvents.event("Task hook message", subject + " ran successfully", Map.of()));
                return;
            }
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            String problem = subject + " failed: " + (cause == null ? describe(result) : cause.getMessage());
            task.emit(TaskEvents.event("Task hook failed", problem, Map.of()));
            if (script.failOnError() && !(cause instanceof TaskContext.NotRunning)) {
                task.fail(problem);
            }
        });
    }

    private static String describe(TaskContext.ScriptResult result) {
        String output = result.output().strip();
        return "exit code " + result.exitCode()
                + (output.isEmpty() ? "" : ": " + output.substring(Math.max(0, output.length() - SHOWN_OUTPUT)));
    }
}
