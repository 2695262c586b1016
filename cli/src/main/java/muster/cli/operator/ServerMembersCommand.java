package muster.cli.operator;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import muster.cli.api.Api;
import muster.cli.api.ApiFailure;
import muster.cli.api.Json;
import muster.cli.api.ReadCommand;
import muster.cli.api.Route;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import picocli.CommandLine.Command;

@Command(
        name = "members",
        description = "List the servers, and say which one leads.",
        footer = {"", "Example:", "  muster server members"})
final class ServerMembersCommand extends ReadCommand {
    record Member(String name, String addr, int port, String status, Tags tags) {}

    record Tags(String port, String build, String dc, String region) {}

    @Override
    protected void show(Api api, Report report) {
        JsonNode members = api.get(Route.of("agent", "members")).json().path("Members");
        if (wantsJson()) {
            report.json(members);
            return;
        }
        List<Member> servers = Json.readList(members, Member.class);
        Map<String, String> leaders = new TreeMap<>();
        servers.forEach(member -> leaders.computeIfAbsent(member.tags().region(), region -> leader(api, region)));
        report.line(Table.of(servers)
                .column("Name", Member::name)
                .column("Address", Member::addr)
                .column("Port", Member::port)
                .column("Status", Member::status)
                .column(
                        "Leader",
                        member -> leaders.containsValue(
                                member.addr() + ":" + member.tags().port()))
                .columnIf(report.verbose(), "RPC Port", member -> member.tags().port())
                .column("Build", member -> member.tags().build())
                .column("Datacenter", member -> member.tags().dc())
                .column("Region", member -> member.tags().region())
                .or("No servers"));
    }

    /** The list matters most when there is no leader, so that is no error. */
    private static String leader(Api api, String region) {
        try {
            return api.get(Route.of("status", "leader").with("region", region))
                    .json()
                    .asText()
                    .replaceAll("[\\[\\]]", "");
        } catch (ApiFailure e) {
            if (e.mayPass()) {
                return "";
            }
            throw e;
        }
    }
}
