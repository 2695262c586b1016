package muster.cli.alloc;

import java.util.ArrayList;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Verbatim;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "exec",
        description = "Run a command inside a task, and exit with its code. Flags come before the allocation.",
        footer = {
            "",
            "Examples:",
            "  muster alloc exec 5b01 /bin/sh",
            "  muster alloc exec -task web -job shop ls -l local"
        })
final class AllocExecCommand extends ApiCommand implements Verbatim {
    @Parameters(index = "0", paramLabel = "ALLOCATION", description = "An allocation's id, or its start.")
    String prefix = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "COMMAND", description = "A program and its arguments.")
    List<String> command = new ArrayList<>();

    @Option(names = "-task", paramLabel = "NAME", description = "Needed if the group has several.")
    String task = "";

    @Option(names = "-job", description = "Take the first word as a job, and use its newest allocation.")
    boolean ofJob;

    @Option(names = "-group", paramLabel = "NAME", description = "With -job, the group to choose from.")
    String group = "";

    @Mixin
    SessionFlags session = new SessionFlags();

    @Spec
    void endFlagsAtTheAllocation(CommandSpec spec) {
        spec.parser().stopAtPositional(true);
    }

    @Override
    public void typed(List<String> words) {
        List<String> last = words.subList(words.size() - command.size(), words.size());
        command = last.get(0).equals("--") ? last.subList(1, last.size()) : last;
    }

    @Override
    protected int run(Api api, Terminal terminal) {
        if (command.isEmpty()) {
            throw new CommandFailure("give a command to run");
        }
        Target target = ofJob ? Target.newestOf(Lookup.job(api, prefix), group) : Target.find(api, prefix, false);
        return session.run(
                target.api(),
                target.onNode("exec").with("task", target.task(task)).with("command", Json.tree(command)),
                terminal);
    }
}
