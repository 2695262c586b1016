package muster.client.service;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import muster.client.discovery.check.Probe;
import muster.client.discovery.check.Test;
import muster.client.discovery.check.Verdict;
import muster.client.discovery.run.Attempt;
import muster.client.discovery.run.Script;
import muster.client.os.Invocation;
import muster.client.os.UnixUser;

/** A job's script check, which runs as its task does: in its folder, with its variables, as its user. */
record TaskScript(List<String> command, Path folder, SortedMap<String, String> environment, String user)
        implements Test {
    @Override
    public String subject() {
        return "Script";
    }

    @Override
    public Verdict run(Attempt attempt, int outputLimit) throws IOException {
        Invocation invocation =
                Invocation.through(Invocation.envAs(user.isEmpty() ? null : UnixUser.named(user)), environment);
        ProcessBuilder builder = Script.of(invocation.argv(command)).directory(folder.toFile());
        builder.environment().clear();
        invocation.carried().stream()
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> builder.environment().put(pair[0], pair[1]));
        return Probe.Program.judge(builder, attempt, outputLimit);
    }
}
