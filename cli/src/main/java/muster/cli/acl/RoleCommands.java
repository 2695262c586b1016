package muster.cli.acl;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.PastFlag;
import muster.cli.api.ReadCommand;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "role",
        description = "Manage roles, which are named sets of policies.",
        subcommands = {
            RoleCommands.Create.class,
            RoleCommands.Delete.class,
            RoleCommands.Info.class,
            RoleCommands.All.class,
            RoleCommands.Update.class
        })
final class RoleCommands {
    private static final Route ROLE = Route.of("acl", "role");

    record RoleInfo(
            String id, String name, String description, List<PolicyLink> policies, long createIndex, long modifyIndex) {
        List<String> policyNames() {
            return policies.stream().map(PolicyLink::name).toList();
        }
    }

    record PolicyLink(String name) {}

    private abstract static class ShowsRole extends ReadCommand {
        abstract Reply role(Api api);

        @Override
        protected final void show(Api api, Report report) {
            present(role(api), report, reply -> {
                RoleInfo role = reply.as(RoleInfo.class);
                report.line(Table.fields()
                        .field("ID", role.id())
                        .field("Name", role.name())
                        .field("Description", role.description())
                        .field("Policies", String.join(",", role.policyNames()))
                        .field("Create Index", role.createIndex())
                        .field("Modify Index", role.modifyIndex()));
            });
        }
    }

    /** What {@code create} sets and {@code update} changes. */
    static final class Content {
        @Option(names = "-name", paramLabel = "NAME", description = "The role's name.")
        @Nullable
        String name;

        @Option(names = "-description", paramLabel = "TEXT", description = "What it is for.")
        @Nullable
        String description;

        @Option(names = "-policy", paramLabel = "NAME", description = "A policy to hold. Repeat it for more.")
        List<String> policies = new ArrayList<>();

        ObjectNode alone() {
            if (name == null || policies.isEmpty()) {
                throw new CommandFailure("a role needs -name and at least one -policy");
            }
            return addedTo(new RoleInfo("", "", "", List.of(), 0, 0));
        }

        ObjectNode addedTo(RoleInfo role) {
            ObjectNode json = Json.object()
                    .put("Name", requireNonNullElse(name, role.name()))
                    .put("Description", requireNonNullElse(description, role.description()));
            ArrayNode links = json.putArray("Policies");
            Stream.concat(role.policyNames().stream(), policies.stream())
                    .forEach(each -> links.addObject().put("Name", each));
            return json;
        }
    }

    @Command(
            name = "create",
            description = "Make a role.",
            footer = {"", "Example:", "  muster acl role create -name deployer -policy deploy"})
    static final class Create extends ShowsRole {
        @Mixin
        Content content = new Content();

        @Override
        Reply role(Api api) {
            return api.put(ROLE, content.alone());
        }
    }

    @Command(
            name = "update",
            description = "Change a role. Policies that are given are added.",
            footer = {"", "Example:", "  muster acl role update -policy read-logs ID"})
    static final class Update extends ShowsRole {
        @Parameters(paramLabel = "ID", description = "The role's ID.")
        String id = "";

        @Mixin
        Content content = new Content();

        @Option(names = "-no-merge", description = "Replace the role with what the flags say.")
        boolean replace;

        @Override
        Reply role(Api api) {
            Route route = ROLE.then(id);
            return api.put(
                    route,
                    replace ? content.alone() : content.addedTo(api.get(route).as(RoleInfo.class)));
        }
    }

    @Command(
            name = "info",
            description = "Show a role.",
            footer = {"", "Example:", "  muster acl role info -by-name deployer"})
    static final class Info extends ShowsRole {
        @Parameters(paramLabel = "ID", description = "The role's ID, or its start.")
        String id = "";

        @Mixin
        PastFlag past = new PastFlag();

        @Option(names = "-by-name", description = "Take ID as the role's name.")
        boolean byName;

        @Override
        Reply role(Api api) {
            Api then = past.applyTo(api);
            return then.get(
                    byName
                            ? ROLE.then("name", id)
                            : ROLE.then(Lookup.wholeUuid(then, "role", Route.of("acl", "roles"), "ID", id)));
        }
    }

    @Command(
            name = "list",
            description = "List the roles that the token may see.",
            footer = {"", "Example:", "  muster acl role list"})
    static final class All extends StateCommand {
        @Override
        protected void show(Api api, Report report) {
            present(
                    api.get(Route.of("acl", "roles")),
                    report,
                    reply -> report.line(Table.of(reply.asList(RoleInfo.class))
                            .column("ID", RoleInfo::id)
                            .column("Name", RoleInfo::name)
                            .column("Description", RoleInfo::description)
                            .column("Policies", role -> String.join(",", role.policyNames()))
                            .or("No ACL roles found")));
        }
    }

    @Command(
            name = "delete",
            description = "Delete a role.",
            footer = {"", "Example:", "  muster acl role delete ID"})
    static final class Delete extends ApiCommand {
        @Parameters(paramLabel = "ID", description = "The role's ID.")
        String id = "";

        @Override
        protected int run(Api api, Terminal terminal) {
            // The API takes the deletion of nothing in silence, and a name given by mistake would pass for a success.
            if (api.find(ROLE.then(id)).isEmpty()) {
                throw new CommandFailure("no role has the ID \"%s\"".formatted(id));
            }
            api.delete(ROLE.then(id));
            terminal.out().printf("ACL role %s successfully deleted%n", id);
            return 0;
        }
    }
}
