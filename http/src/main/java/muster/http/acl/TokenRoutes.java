package muster.http.acl;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Query;
import muster.protocol.acl.Access;
import muster.protocol.acl.AccessCommand;
import muster.protocol.acl.Caller;
import muster.protocol.acl.OneTimeToken;
import muster.protocol.acl.Policy;
import muster.protocol.acl.Token;
import muster.protocol.entity.Ids;
import muster.protocol.entity.Outcome;
import muster.protocol.row.Ranges;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;

/** The routes of tokens, the first one included. */
final class TokenRoutes {
    static final String SELF = "/v1/acl/token/self";

    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Duration ONE_TIME_TTL = Duration.ofMinutes(10);
    private static final Rule HAS_TOKEN = ask -> ask.caller().token() != null;

    private final Reads reads;
    private final Writes writes;
    private final AclSettings settings;

    private TokenRoutes(Reads reads, Writes writes, AclSettings settings) {
        this.reads = reads;
        this.writes = writes;
        this.settings = settings;
    }

    static List<Route> of(Reads reads, Writes writes, AclSettings settings) {
        TokenRoutes routes = new TokenRoutes(reads, writes, settings);
        return List.of(
                Route.put("/v1/acl/bootstrap", routes::bootstrap).needs(Rule.OPEN),
                reads.list(
                                "/v1/acl/tokens",
                                (request, listing) ->
                                        new All(request.parameters().flag("global"), listing))
                        .taking("global")
                        .needs(Rules.MANAGEMENT),
                Route.get(SELF, routes::self).taking("index", "wait").needs(Rules.FILTERED),
                reads.route("/v1/acl/token/{accessor}", request -> new One(request.path("accessor")))
                        .needs(Rules.MANAGEMENT.or(HAS_TOKEN.and(
                                ask -> ask.caller().actor().equals(ask.request().path("accessor"))))),
                Route.put(
                                "/v1/acl/token",
                                request -> routes.put(request, request.json().text("AccessorID")))
                        .needs(Rules.MANAGEMENT),
                Route.put("/v1/acl/token/{accessor}", request -> routes.put(request, request.path("accessor")))
                        .needs(Rules.MANAGEMENT),
                Route.delete("/v1/acl/token/{accessor}", routes::delete).needs(Rules.MANAGEMENT),
                Route.put("/v1/acl/token/onetime", routes::issueOneTime).needs(HAS_TOKEN),
                Route.put("/v1/acl/token/onetime/exchange", routes::exchange).needs(Rule.OPEN));
    }

    private CompletionStage<Reply> bootstrap(Request request) {
        String chosen = request.json().text("BootstrapSecret");
        if (!chosen.isEmpty() && !UUID.matcher(chosen).matches()) {
            throw ApiException.badRequest("invalid ACL token: BootstrapSecret must be a UUID");
        }
        Token token = TokenJson.fresh(
                        chosen.isEmpty() ? Ids.random() : chosen, true, Instant.now(), null, Duration.ZERO)
                .changed("Bootstrap Token", true, List.of(), List.of());
        return written(request, new AccessCommand.Bootstrap(token, resetIndex()), token);
    }

    private long resetIndex() {
        Path file = settings.resetFile();
        if (file == null || !Files.exists(file)) {
            return 0;
        }
        try {
            return Long.parseLong(Files.readString(file).replace("\uFEFF", "").strip());
        } catch (IOException | NumberFormatException e) {
            throw ApiException.badRequest(
                    "the server's file %s must hold the reset index and nothing else".formatted(file.getFileName()));
        }
    }

    private CompletionStage<Reply> self(Request request) {
        Caller caller = request.caller();
        if (caller.token() != null) {
            return reads.answer(request, new One(caller.actor()));
        }
        ClusterState state = writes.view();
        List<String> policies = caller.isAnonymous()
                ? List.of(Policy.ANONYMOUS)
                : state.access().policiesOf(caller).stream().map(Policy::name).toList();
        ObjectNode json = AclJson.standIn(
                caller.actor(), caller.isAnonymous() ? "Anonymous Token" : "Workload Identity", policies);
        return reads.stamped(Reply.json(json), state.index(), "").now();
    }

    private CompletionStage<Reply> put(Request request, String accessor) {
        Fields body = request.json();
        body.requireSame("AccessorID", accessor);
        return writes.freshView(request).thenCompose(state -> {
            Access access = state.access();
            Token token = accessor.isEmpty()
                    ? TokenJson.created(body, access, settings, Instant.now())
                    : TokenJson.changed(ApiException.found(access.tokens().get(accessor), "ACL token"), body, access);
            return written(request, new AccessCommand.PutToken(token, !accessor.isEmpty()), token);
        });
    }

    private CompletionStage<Reply> written(Request request, AccessCommand command, Token token) {
        return writes.submit(request, command)
                .thenApply(outcome ->
                        Writes.indexed(outcome.reached(), Reply.json(AclJson.withSecret(writes.view(), token))));
    }

    private CompletionStage<Reply> delete(Request request) {
        String accessor = request.path("accessor");
        return writes.submit(request, new AccessCommand.DeleteTokens(List.of(accessor)))
                .thenApply(outcome -> {
                    if (outcome instanceof Outcome.Unchanged) {
                        throw ApiException.badRequest(
                                "cannot delete a token that does not exist: give its accessor ID");
                    }
                    return Writes.indexed(outcome.reached(), Reply.empty());
                });
    }

    private CompletionStage<Reply> issueOneTime(Request request) {
        String secret = Ids.random();
        OneTimeToken token = new OneTimeToken(
                Token.hashOf(secret), request.caller().actor(), Instant.now().plus(ONE_TIME_TTL));
        return writes.submit(request, new AccessCommand.IssueOneTimeToken(token))
                .thenApply(outcome -> Writes.reply(
                        outcome.reached(),
                        Json.object()
                                .set(
                                        "OneTimeToken",
                                        Json.object()
                                                .put("OneTimeSecretID", secret)
                                                .put("AccessorID", token.accessor())
                                                .put("ExpiresAt", Json.time(token.expires()))
                                                .put("CreateIndex", outcome.reached())
                                                .put("ModifyIndex", outcome.reached()))));
    }

    private CompletionStage<Reply> exchange(Request request) {
        String hash = Token.hashOf(request.json().text("OneTimeSecretID"));
        return writes.freshView(request).thenCompose(state -> {
            OneTimeToken given = state.access().oneTimeTokens().values().stream()
                    .filter(each -> each.secretHash().equals(hash))
                    .findFirst()
                    .orElseThrow(ApiException::forbidden);
            Token token = requireNonNull(state.access().tokens().get(given.accessor()));
            ApiException.requirePermission(!token.isExpired(Instant.now()));
            return writes.submit(request, new AccessCommand.ExchangeOneTimeToken(given))
                    .thenApply(outcome -> Writes.reply(
                            outcome.reached(), Json.object().set("Token", AclJson.withSecret(state, token))));
        });
    }

    private record One(String accessor) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.ACL_TOKEN.row(accessor), Table.ACL_ROLE.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.of(
                    state.access().tokens().get(accessor), "ACL token", token -> AclJson.withSecret(state, token));
        }
    }

    private record All(boolean onlyGlobal, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.ACL_TOKEN.all(), Table.ACL_ROLE.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.page(
                    Ranges.startingWith(state.access().tokens(), listing.prefix()).values().stream()
                            .filter(token -> token.global() || !onlyGlobal),
                    Listing.Layout.<Token>of(
                            token -> listing.byCreation(state, Table.ACL_TOKEN.row(token.accessor())),
                            token -> AclJson.stub(state, token)));
        }
    }
}
