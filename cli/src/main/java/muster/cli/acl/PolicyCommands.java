package muster.cli.acl;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Collectors;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.ReadCommand;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import muster.hcl.acl.PolicyFile;
import muster.hcl.source.Source;
import muster.protocol.job.JobId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "policy",
        description = "Manage policies.",
        subcommands = {
            PolicyCommands.Apply.class,
            PolicyCommands.Delete.class,
            PolicyCommands.Info.class,
            PolicyCommands.All.class,
            PolicyCommands.Self.class
        })
final class PolicyCommands {
    private static final Route POLICY = Route.of("acl", "policy");

    record PolicyInfo(
            String name,
            String description,
            String rules,
            @Nullable Attachment jobAcl,
            long createIndex,
            long modifyIndex) {}

    record Attachment(String namespace, String jobId, String group, String task) {}

    private static String table(Reply policies) {
        return Table.of(policies.asList(PolicyInfo.class))
                .column("Name", PolicyInfo::name)
                .column("Description", PolicyInfo::description)
                .or("No policies found");
    }

    @Command(
            name = "apply",
            description = "Create or replace a policy. With -namespace or -job, those tasks hold it too.",
            footer = {"", "Example:", "  muster acl policy apply deploy conf/policies/deploy.hcl"})
    static final class Apply extends ApiCommand {
        @Parameters(index = "0", paramLabel = "NAME", description = "The policy's name.")
        String name = "";

        @Parameters(index = "1", paramLabel = "FILE", description = "Its rules, in HCL or JSON; - is standard input.")
        String file = "";

        @Option(names = "-description", paramLabel = "TEXT", description = "What it is for.")
        String description = "";

        @Option(names = "-job", paramLabel = "ID", description = "Attach it to this job's tasks.")
        String job = "";

        @Option(names = "-group", paramLabel = "NAME", description = "Only to this group of the job.")
        String group = "";

        @Option(names = "-task", paramLabel = "NAME", description = "Only to this task of the group.")
        String task = "";

        @Override
        protected int run(Api api, Terminal terminal) {
            if ((!task.isEmpty() && group.isEmpty()) || (!group.isEmpty() && job.isEmpty())) {
                throw new CommandFailure("-task needs -group, and -group needs -job");
            }
            Source rules = InputFiles.expectingText(file, terminal);
            // Read here too, so that a mistake is shown in its file.
            PolicyFile.read(rules);
            ObjectNode body = Json.object()
                    .put("Name", name)
                    .put("Description", description)
                    .put("Rules", rules.text());
            // NOMAD_NAMESPACE alone must not hand a policy to every task of a namespace.
            String namespace = namespaceFlag()
                    .orElse(
                            job.isEmpty()
                                    ? ""
                                    : terminal.variable("NOMAD_NAMESPACE").orElse(JobId.DEFAULT_NAMESPACE));
            if (!namespace.isEmpty()) {
                body.putObject("JobACL")
                        .put("Namespace", namespace)
                        .put("JobID", job)
                        .put("Group", group)
                        .put("Task", task);
            }
            api.put(POLICY.then(name), body);
            terminal.out().printf("Successfully wrote \"%s\" ACL policy!%n", name);
            return 0;
        }
    }

    @Command(
            name = "info",
            description = "Show a policy and its rules.",
            footer = {"", "Example:", "  muster acl policy info deploy"})
    static final class Info extends StateCommand {
        @Parameters(paramLabel = "NAME", description = "The policy's name.")
        String name = "";

        @Override
        protected void show(Api api, Report report) {
            present(api.get(POLICY.then(name)), report, reply -> describe(reply.as(PolicyInfo.class), report));
        }

        private static void describe(PolicyInfo policy, Report report) {
            report.line(Table.fields()
                    .field("Name", policy.name())
                    .field("Description", policy.description())
                    .field("CreateIndex", policy.createIndex())
                    .field("ModifyIndex", policy.modifyIndex()));
            Attachment to = policy.jobAcl();
            if (to != null) {
                report.section(
                        "Associated Workload",
                        Table.fields()
                                .field("Namespace", to.namespace())
                                .field("JobID", to.jobId())
                                .field("Group", to.group())
                                .field("Task", to.task()));
            }
            report.section("Rules", policy.rules().lines().map(Words::printable).collect(Collectors.joining("\n")));
        }
    }

    @Command(
            name = "list",
            description = "List the policies that the token may see.",
            footer = {"", "Example:", "  muster acl policy list"})
    static final class All extends StateCommand {
        @Override
        protected void show(Api api, Report report) {
            present(api.get(Route.of("acl", "policies")), report, reply -> report.line(table(reply)));
        }
    }

    @Command(
            name = "self",
            description = "List the policies that the token, or a task's identity, holds.",
            footer = {"", "Example:", "  muster acl policy self"})
    static final class Self extends ReadCommand {
        @Override
        protected void show(Api api, Report report) {
            present(api.get(POLICY.then("self")), report, reply -> report.line(table(reply)));
        }
    }

    @Command(
            name = "delete",
            description = "Delete a policy.",
            footer = {"", "Example:", "  muster acl policy delete deploy"})
    static final class Delete extends ApiCommand {
        @Parameters(paramLabel = "NAME", description = "The policy's name.")
        String name = "";

        @Override
        protected int run(Api api, Terminal terminal) {
            // The API takes the deletion of nothing in silence, and the policy that was meant would stay in force.
            if (api.find(POLICY.then(name)).isEmpty()) {
                throw new CommandFailure("no policy has the name \"%s\"".formatted(name));
            }
            api.delete(POLICY.then(name));
            terminal.out().printf("Successfully deleted %s policy!%n", name);
            return 0;
        }
    }
}
