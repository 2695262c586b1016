package muster.cli.acl;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.PastFlag;
import muster.cli.api.ReadCommand;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "token",
        description = "Manage tokens.",
        subcommands = {
            TokenCommands.Create.class,
            TokenCommands.Delete.class,
            TokenCommands.Info.class,
            TokenCommands.All.class,
            TokenCommands.Self.class,
            TokenCommands.Update.class
        })
final class TokenCommands {
    private static final Route TOKEN = Route.of("acl", "token");

    private abstract static class ShowsToken extends ReadCommand {
        abstract Reply token(Api api);

        @Override
        protected final void show(Api api, Report report) {
            present(
                    token(api),
                    report,
                    reply -> report.line(reply.as(TokenInfo.class).describe()));
        }
    }

    /** What {@code create} sets and {@code update} changes. */
    static final class Rights {
        @Option(names = "-name", paramLabel = "TEXT", description = "A name, for people.")
        @Nullable
        String name;

        @Option(
                names = "-type",
                paramLabel = "TYPE",
                description = "client or management. A new token's default: client.")
        @Nullable
        String type;

        @Option(names = "-policy", paramLabel = "NAME", description = "A policy to hold. Repeat it for more.")
        List<String> policies = new ArrayList<>();

        @Option(names = "-role-id", paramLabel = "ID", description = "A role to hold. Repeat it for more.")
        List<String> roleIds = new ArrayList<>();

        @Option(names = "-role-name", paramLabel = "NAME", description = "The same, by its name.")
        List<String> roleNames = new ArrayList<>();

        /** Leaves alone the fields for which no flag was given. */
        ObjectNode appliedTo(ObjectNode token) {
            if (name != null) {
                token.put("Name", name);
            }
            if (type != null) {
                token.put("Type", type);
            }
            if ("management".equals(type)) {
                token.remove(List.of("Policies", "Roles"));
            }
            if (!policies.isEmpty()) {
                token.set("Policies", Json.tree(policies));
            }
            if (!roleIds.isEmpty() || !roleNames.isEmpty()) {
                ArrayNode roles = token.putArray("Roles");
                roleIds.forEach(id -> roles.addObject().put("ID", id));
                roleNames.forEach(each -> roles.addObject().put("Name", each));
            }
            return token;
        }
    }

    @Command(
            name = "create",
            description = "Make a token.",
            footer = {"", "Example:", "  muster acl token create -name ci -policy deploy -ttl 8h"})
    static final class Create extends ShowsToken {
        @Mixin
        Rights rights = new Rights();

        @Option(names = "-global", description = "Valid in every region.")
        boolean global;

        @Option(names = "-ttl", paramLabel = "SPAN", description = "How long it lasts, such as 8h. Default: for ever.")
        String ttl = "";

        @Override
        Reply token(Api api) {
            return api.put(
                    TOKEN,
                    rights.appliedTo(Json.object()
                            .put("Type", "client")
                            .put("Global", global)
                            .put("ExpirationTTL", ttl)));
        }
    }

    @Command(
            name = "update",
            description = "Change a token. Policies and roles that are given replace those it holds.",
            footer = {"", "Example:", "  muster acl token update -policy read-only ACCESSOR"})
    static final class Update extends ShowsToken {
        @Parameters(paramLabel = "ACCESSOR", description = "The token's accessor ID.")
        String accessor = "";

        @Mixin
        Rights rights = new Rights();

        @Override
        Reply token(Api api) {
            Route route = TOKEN.then(accessor);
            return api.put(route, rights.appliedTo(api.get(route).as(ObjectNode.class)));
        }
    }

    @Command(
            name = "info",
            description = "Show a token, with its secret.",
            footer = {"", "Example:", "  muster acl token info ACCESSOR"})
    static final class Info extends ShowsToken {
        @Parameters(paramLabel = "ACCESSOR", description = "The token's accessor ID, or its start.")
        String accessor = "";

        @Mixin
        PastFlag past = new PastFlag();

        @Override
        Reply token(Api api) {
            Api then = past.applyTo(api);
            return then.get(
                    TOKEN.then(Lookup.wholeUuid(then, "token", Route.of("acl", "tokens"), "AccessorID", accessor)));
        }
    }

    @Command(
            name = "self",
            description = "Show the token in use.",
            footer = {"", "Example:", "  muster acl token self"})
    static final class Self extends ShowsToken {
        @Override
        Reply token(Api api) {
            return api.get(TOKEN.then("self"));
        }
    }

    @Command(
            name = "list",
            description = "List tokens, without their secrets.",
            footer = {"", "Example:", "  muster acl token list"})
    static final class All extends StateCommand {
        @Override
        protected void show(Api api, Report report) {
            present(
                    api.get(Route.of("acl", "tokens")),
                    report,
                    reply -> report.line(Table.of(reply.asList(TokenInfo.class))
                            .column("Name", TokenInfo::name)
                            .column("Type", TokenInfo::type)
                            .column("Global", TokenInfo::global)
                            .column("Accessor ID", TokenInfo::accessorId)
                            .column("Expired", TokenInfo::isExpired)
                            .or("No tokens found")));
        }
    }

    @Command(
            name = "delete",
            description = "Delete a token, and end its streams.",
            footer = {"", "Example:", "  muster acl token delete ACCESSOR"})
    static final class Delete extends ApiCommand {
        @Parameters(paramLabel = "ACCESSOR", description = "The token's accessor ID.")
        String accessor = "";

        @Override
        protected int run(Api api, Terminal terminal) {
            api.delete(TOKEN.then(accessor));
            terminal.out().printf("Token %s successfully deleted%n", accessor);
            return 0;
        }
    }
}
