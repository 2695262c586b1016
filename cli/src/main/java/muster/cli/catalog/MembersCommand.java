package muster.cli.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.SortedMap;
import java.util.regex.Pattern;
import muster.cli.api.Api;
import muster.cli.api.ConsulCommand;
import muster.cli.api.FormatFlags;
import muster.cli.api.Json;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "members",
        description = "List every agent, servers and clients alike.",
        footer = {"", "Example:", "  muster members -status alive"})
public final class MembersCommand extends ConsulCommand {
    /** Consul's numbers for them are their positions. */
    private static final List<String> STATUSES = List.of("none", "alive", "leaving", "left", "failed");

    @Option(names = "-status", paramLabel = "REGEX", description = "Only those whose status matches.")
    Pattern status = Pattern.compile("");

    @Option(names = "-detailed", description = "Also show all tags.")
    boolean detailed;

    @Mixin
    FormatFlags format = new FormatFlags();

    record Member(String name, String addr, int port, int status, SortedMap<String, String> tags) {
        String statusName() {
            return status >= 0 && status < STATUSES.size() ? STATUSES.get(status) : "unknown";
        }
    }

    @Override
    protected void run(Api api, Terminal terminal) {
        Report report = format.report(terminal, false);
        List<JsonNode> members = api.get(Route.of("agent", "members"))
                .json()
                .valueStream()
                .filter(member -> status.matcher(Json.read(member, Member.class).statusName())
                        .find())
                .toList();
        format.present(
                new Reply(Json.tree(members), 0, ""),
                report,
                reply -> report.line(Table.of(reply.asList(Member.class))
                        .column("Node", Member::name)
                        .column("Address", member -> Words.endpoint(member.addr(), member.port()))
                        .column("Status", Member::statusName)
                        .column("Type", member -> "consul".equals(member.tags().get("role")) ? "server" : "client")
                        .column("DC", member -> member.tags().getOrDefault("dc", ""))
                        .columnIf(detailed, "Tags", Member::tags)
                        .or("No members")));
    }
}
