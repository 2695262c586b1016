package muster.cli.operator;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.RawReply;
import muster.cli.api.ReadCommand;
import muster.cli.api.Route;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "autopilot",
        description = "Show whether the servers and the journal are healthy.",
        subcommands = {AutopilotCommands.GetConfig.class, AutopilotCommands.Health.class})
final class AutopilotCommands {
    private static final Route AUTOPILOT = Route.of("operator", "autopilot");

    record Verdict(boolean healthy, int failureTolerance, Journal journal, List<Server> servers) {}

    record Journal(boolean healthy, String problem, long index) {}

    record Server(
            String name,
            String address,
            String version,
            boolean leader,
            boolean healthy,
            String problem,
            String lastContact,
            long lastIndex,
            String stableSince) {}

    private AutopilotCommands() {}

    @Command(
            name = "health",
            description = "Show each server as the leader sees it. Exits with 2 if the cluster is not healthy.",
            footer = {"", "Example:", "  muster operator autopilot health -json"})
    static final class Health extends ApiCommand {
        @Option(names = "-json", description = "Print the API's JSON.")
        boolean json;

        @Override
        protected int run(Api api, Terminal terminal) {
            JsonNode answer = ask(api);
            Verdict verdict = Json.read(answer, Verdict.class);
            Report report = new Report(terminal, false);
            if (json) {
                report.json(answer);
            } else {
                describe(verdict, report);
            }
            return verdict.healthy() ? 0 : 2;
        }

        private static JsonNode ask(Api api) {
            try (RawReply reply = api.raw("GET", AUTOPILOT.then("health"), null, RawReply.PROMPT)) {
                boolean unhealthy = reply.status() == 429
                        && reply.header().apply("Content-Type").contains("json");
                byte[] body = (unhealthy ? reply.body() : reply.accepted()).readAllBytes();
                return Json.parse(new String(body, StandardCharsets.UTF_8), "the agent's answer");
            } catch (IOException e) {
                throw api.unreachable(e);
            }
        }

        private static void describe(Verdict verdict, Report report) {
            Journal journal = verdict.journal();
            report.line(Table.fields()
                    .field("Healthy", verdict.healthy())
                    .field("Failure Tolerance", verdict.failureTolerance())
                    .field("Journal", journal.healthy() ? "at index " + journal.index() : journal.problem()));
            report.section(
                    "Servers",
                    Table.of(verdict.servers())
                            .column("Name", Server::name)
                            .column("Address", Server::address)
                            .column("Version", Server::version)
                            .column("Leader", Server::leader)
                            .column("Healthy", Server::healthy)
                            .column("Last Contact", Server::lastContact)
                            .column("Last Index", Server::lastIndex)
                            .column("Stable Since", server -> Words.time(server.stableSince()))
                            .columnIf(!verdict.healthy(), "Problem", Server::problem)
                            .or("No cluster leader"));
        }
    }

    @Command(
            name = "get-config",
            description = "Show autopilot's settings, which are fixed.",
            footer = {"", "Example:", "  muster operator autopilot get-config"})
    static final class GetConfig extends ReadCommand {
        @Override
        protected void show(Api api, Report report) {
            present(
                    api.get(AUTOPILOT.then("configuration")),
                    report,
                    reply -> report.line(AgentInfoCommand.fields(reply.json())));
        }
    }
}
