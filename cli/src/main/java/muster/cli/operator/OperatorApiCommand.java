package muster.cli.operator;

import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.RawReply;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "api",
        description =
                "Send one request with the usual address, token and certificates, and print the answer as it comes.",
        footer = {
            "",
            "Examples:",
            "  muster operator api '/v1/agent/pprof/heap?gc=1'",
            "  muster operator api -X PUT /v1/jobs < job.json"
        })
final class OperatorApiCommand extends ApiCommand {
    @Parameters(paramLabel = "PATH", description = "A path and query, starting with /.")
    String target = "";

    @Option(
            names = "-X",
            paramLabel = "METHOD",
            description = "GET, DELETE, or PUT or POST with a body from standard input.")
    String method = "GET";

    @Option(names = "-filter", paramLabel = "EXPRESSION", description = "The request's filter parameter.")
    String filter = "";

    @Override
    protected int run(Api api, Terminal terminal) {
        if (!target.startsWith("/")) {
            throw new CommandFailure("the path must start with /, as in /v1/jobs");
        }
        String verb = method.toUpperCase(Locale.ROOT);
        byte[] body = switch (verb) {
            case "GET", "DELETE" -> null;
            case "PUT", "POST" -> terminal.readsKeyboard() ? new byte[0] : InputFiles.bytes("-", terminal);
            default -> throw new CommandFailure("-X must be GET, PUT, POST or DELETE");
        };
        copy(api, verb, Route.parse(target).with("filter", filter), body, terminal.out());
        return 0;
    }

    static void copy(Api api, String method, Route route, byte @Nullable [] body, PrintStream out) {
        try (RawReply reply = api.raw(method, route, body, Duration.ZERO)) {
            Terminal.copy(reply.accepted(), out);
        } catch (IOException e) {
            throw api.unreachable(e);
        }
    }
}
