package muster.cli.alloc;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "signal",
        description = "Send a signal to one task, or to all that run.",
        footer = {"", "Example:", "  muster alloc signal -s SIGHUP 5b01 web"})
final class AllocSignalCommand extends ApiCommand {
    @Mixin
    TaskWords words = new TaskWords();

    @Option(names = "-s", paramLabel = "SIGNAL", description = "Default: SIGKILL.")
    String signal = "SIGKILL";

    @Override
    protected int run(Api api, Terminal terminal) {
        Target target = Target.find(api, words.prefix, false);
        target.api()
                .put(
                        target.onNode("signal"),
                        Json.object().put("Task", words.task()).put("Signal", signal));
        return 0;
    }
}
