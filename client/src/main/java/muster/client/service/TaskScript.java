package muster.client.service;

import java.io.IOException;
import java.util.List;
import muster.client.discovery.check.Probe;
import muster.client.discovery.check.Test;
import muster.client.discovery.check.Verdict;
import muster.client.discovery.run.Attempt;
import muster.client.driver.ExecSession;
import muster.client.driver.TaskHandle;
import muster.client.task.Scripts;
import muster.client.task.TaskRunner;
import muster.client.task.hook.TaskContext.ScriptResult;

/** A job's script check, which runs inside its task as {@code alloc exec} does. */
record TaskScript(List<String> command, TaskRunner task) implements Test {
    @Override
    public String subject() {
        return "Script";
    }

    @Override
    public Verdict run(Attempt attempt, int outputLimit) throws IOException {
        TaskHandle running = task.running().orElseThrow(() -> new IOException("its task is not running"));
        try (ExecSession session = running.exec(command, null)) {
            attempt.holding(session::close);
            ScriptResult result = Scripts.await(session, outputLimit);
            attempt.check();
            return Probe.Program.verdict(result.exitCode(), result.output());
        }
    }
}
