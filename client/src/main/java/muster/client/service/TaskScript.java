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
        Invocation invocation = Invocation.of(command, environment, user.isEmpty() ? null : UnixUser.named(user));
        ProcessBuilder builder = Script.of(invocation.argv()).directory(folder.toFile());
        builder.environment().clear();
        builder.environment().putAll(invocation.carried());
        return Probe.Program.judge(builder, attempt, outputLimit);
    }
}
