package muster.cli.alloc;

import java.util.List;
import java.util.stream.Collectors;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Lookup;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "action",
        description = "Run one of the commands that a job's action blocks define, inside its task.",
        footer = {
            "",
            "Examples:",
            "  muster action -job shop flush-cache",
            "  muster action -job shop -alloc 5b01 -task web migrate"
        })
public final class ActionCommand extends ApiCommand {
    record Defined(String name, String taskGroupName, String taskName) {}

    @Parameters(paramLabel = "ACTION", description = "The name of an action block.")
    String name = "";

    @Option(names = "-job", required = true, paramLabel = "JOB", description = "A job's id, or its start.")
    String jobWord = "";

    @Option(names = "-alloc", paramLabel = "ID", description = "Default: the group's newest running allocation.")
    String allocation = "";

    @Option(names = "-group", paramLabel = "NAME", description = "Needed if several groups have the action.")
    String group = "";

    @Option(names = "-task", paramLabel = "NAME", description = "Needed if several tasks have the action.")
    String task = "";

    @Mixin
    SessionFlags session = new SessionFlags();

    @Override
    protected int run(Api api, Terminal terminal) {
        Lookup.Found job = Lookup.job(api, jobWord);
        Target named = allocation.isEmpty() ? null : Target.find(job.api(), allocation, false);
        Defined action = choose(job, named == null ? group : named.allocation().taskGroup());
        Target target = named == null ? Target.newestOf(job, action.taskGroupName()) : named;
        return session.run(
                job.api(),
                job.route()
                        .then("action")
                        .with("action", name)
                        .with("allocID", target.id())
                        .with("group", action.taskGroupName())
                        .with("task", action.taskName()),
                terminal);
    }

    private Defined choose(Lookup.Found job, String inGroup) {
        List<Defined> all = job.api().get(job.route().then("actions")).asList(Defined.class);
        List<Defined> matches = all.stream()
                .filter(each -> each.name().equals(name))
                .filter(each -> inGroup.isEmpty() || each.taskGroupName().equals(inGroup))
                .filter(each -> task.isEmpty() || each.taskName().equals(task))
                .toList();
        if (matches.size() == 1) {
            return matches.get(0);
        }
        if (all.isEmpty()) {
            throw new CommandFailure("job \"%s\" has no actions".formatted(Words.printable(job.id())));
        }
        throw new CommandFailure(
                matches.isEmpty()
                        ? "no such action. The job has:" + listed(all)
                        : "several tasks have this action. Choose with -group and -task:" + listed(matches));
    }

    private static String listed(List<Defined> actions) {
        return actions.stream()
                .map(each -> "\n  "
                        + Words.printable(
                                "-group %s -task %s %s".formatted(each.taskGroupName(), each.taskName(), each.name())))
                .collect(Collectors.joining());
    }
}
