package muster.cli.alloc;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "restart",
        description = "Restart one task, or all that run, in place. It uses up no restart attempt.",
        footer = {"", "Examples:", "  muster alloc restart 5b01", "  muster alloc restart 5b01 web"})
final class AllocRestartCommand extends ApiCommand {
    @Mixin
    TaskWords words = new TaskWords();

    @Option(names = "-all-tasks", description = "Also run finished tasks again, all in their order.")
    boolean allTasks;

    @Override
    protected int run(Api api, Terminal terminal) {
        Target target = Target.find(api, words.prefix, false);
        target.api()
                .put(
                        target.onNode("restart"),
                        Json.object().put("TaskName", words.task()).put("AllTasks", allTasks));
        return 0;
    }
}
