package muster.cli.job;

import java.util.SortedMap;
import java.util.stream.Collectors;
import muster.cli.api.Api;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "scaling",
        description = "Inspect what an autoscaler may do.",
        subcommands = ScalingCommands.Policies.class)
public final class ScalingCommands {
    private static final Route POLICIES = Route.of("scaling", "policies");

    record PolicyInfo(String id, boolean enabled, String type, SortedMap<String, String> target, long min, long max) {
        String describeTarget() {
            return target.entrySet().stream()
                    .map(part -> part.getKey() + ":" + part.getValue())
                    .collect(Collectors.joining(","));
        }
    }

    @Command(
            name = "policy",
            description = "Inspect the scaling blocks of jobs.",
            subcommands = {Info.class, All.class})
    static final class Policies {}

    @Command(
            name = "list",
            description = "List scaling policies.",
            footer = {"", "Example:", "  muster scaling policy list -job web"})
    static final class All extends StateCommand {
        @Option(names = "-job", paramLabel = "JOB", description = "Only this job's.")
        String job = "";

        @Option(names = "-type", paramLabel = "TYPE", description = "Only those of this type.")
        String type = "";

        @Override
        protected void show(Api api, Report report) {
            present(
                    api.get(POLICIES.with("job", job).with("type", type)),
                    report,
                    reply -> report.line(Table.of(reply.asList(PolicyInfo.class))
                            .column("ID", policy -> report.id(policy.id()))
                            .column("Enabled", PolicyInfo::enabled)
                            .column("Type", PolicyInfo::type)
                            .column("Target", PolicyInfo::describeTarget)
                            .or("No policies found")));
        }
    }

    @Command(
            name = "info",
            description = "Show a scaling policy.",
            footer = {"", "Example:", "  muster scaling policy info 31ab"})
    static final class Info extends StateCommand {
        @Parameters(paramLabel = "ID", description = "A policy's id, or its start.")
        String prefix = "";

        @Override
        protected void show(Api api, Report report) {
            String id = Lookup.among(
                    "scaling policy",
                    prefix,
                    api.get(POLICIES).asList(PolicyInfo.class).stream().map(PolicyInfo::id));
            present(api.get(Route.of("scaling", "policy", id)), report, reply -> {
                PolicyInfo policy = reply.as(PolicyInfo.class);
                report.line(Table.fields()
                        .field("ID", policy.id())
                        .field("Enabled", policy.enabled())
                        .field("Target", policy.describeTarget())
                        .field("Min", policy.min())
                        .field("Max", policy.max()));
                report.section("Policy", Json.pretty(reply.json().path("Policy")));
            });
        }
    }
}
