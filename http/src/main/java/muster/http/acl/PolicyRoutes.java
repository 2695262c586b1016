package muster.http.acl;

import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import muster.hcl.acl.PolicyFile;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.json.Fields;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Query;
import muster.protocol.acl.AccessCommand;
import muster.protocol.acl.Caller;
import muster.protocol.acl.Grant;
import muster.protocol.acl.Policy;
import muster.protocol.acl.Role;
import muster.protocol.acl.Token;
import muster.protocol.entity.Ids;
import muster.protocol.row.Ranges;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** The routes of policies and roles. Without a management token, a caller sees only those that it holds. */
final class PolicyRoutes {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9-]{1,128}");
    private static final int LONGEST_DESCRIPTION = 256;
    private static final int LONGEST_RULES = 256 << 10;
    private static final Rule HOLDS_POLICY = Rules.MANAGEMENT.or(ask ->
            heldPolicies(ask.caller(), ask.state()).contains(ask.request().path("name")));

    private final Writes writes;

    private PolicyRoutes(Writes writes) {
        this.writes = writes;
    }

    static List<Route> of(Reads reads, Writes writes) {
        PolicyRoutes routes = new PolicyRoutes(writes);
        return List.of(
                reads.list(
                                "/v1/acl/policies",
                                (request, listing) -> new Policies(
                                        request.sight().isManagement()
                                                ? null
                                                : heldPolicies(request.caller(), writes.view()),
                                        listing))
                        .needs(Rules.FILTERED),
                reads.list(
                                "/v1/acl/policy/self",
                                (request, listing) ->
                                        new Policies(heldPolicies(request.caller(), writes.view()), listing))
                        .needs(Rules.FILTERED),
                reads.route("/v1/acl/policy/{name}", request -> AclJson.POLICY.of(request.path("name")))
                        .needs(HOLDS_POLICY),
                Route.put("/v1/acl/policy/{name}", routes::putPolicy).needs(Rules.MANAGEMENT),
                Route.delete(
                                "/v1/acl/policy/{name}",
                                request -> routes.change(request, new AccessCommand.DeletePolicy(request.path("name"))))
                        .needs(Rules.MANAGEMENT),
                reads.list(
                                "/v1/acl/roles",
                                (request, listing) -> new Roles(
                                        request.sight().isManagement() ? null : heldRoles(request.caller()), listing))
                        .needs(Rules.FILTERED),
                reads.route("/v1/acl/role/{id}", request -> AclJson.ROLE.of(request.path("id")))
                        .needs(Rules.MANAGEMENT.or(ask ->
                                heldRoles(ask.caller()).contains(ask.request().path("id")))),
                reads.route("/v1/acl/role/name/{name}", request -> new RoleNamed(request.path("name")))
                        .needs(Rules.MANAGEMENT.or(PolicyRoutes::holdsNamedRole)),
                Route.put(
                                "/v1/acl/role",
                                request ->
                                        routes.putRole(request, request.json().text("ID")))
                        .needs(Rules.MANAGEMENT),
                Route.put("/v1/acl/role/{id}", request -> routes.putRole(request, request.path("id")))
                        .needs(Rules.MANAGEMENT),
                Route.delete(
                                "/v1/acl/role/{id}",
                                request -> routes.change(request, new AccessCommand.DeleteRole(request.path("id"))))
                        .needs(Rules.MANAGEMENT));
    }

    private static List<String> heldPolicies(Caller caller, ClusterState state) {
        return state.access().policiesOf(caller).stream().map(Policy::name).toList();
    }

    private static List<String> heldRoles(Caller caller) {
        Token token = caller.token();
        return token == null ? List.of() : token.roles();
    }

    private static boolean holdsNamedRole(Rule.Inquiry ask) {
        Role role = ask.state().access().roleNamed(ask.request().path("name"));
        return role != null && heldRoles(ask.caller()).contains(role.id());
    }

    private CompletionStage<Reply> putPolicy(Request request) {
        Fields body = request.json();
        String name = checkedName("policy", request.path("name"));
        body.requireSame("Name", name);
        String text = body.text("Rules");
        if (text.length() > LONGEST_RULES) {
            throw new ApiException(413, "a policy's rules have at most %d characters".formatted(LONGEST_RULES));
        }
        List<Grant> grants;
        try {
            grants = PolicyFile.read(Source.of(name, text));
        } catch (HclException e) {
            throw ApiException.badRequest("the policy is malformed at line %d: %s"
                    .formatted(e.diagnostics().get(0).range().line(), e.getMessage()));
        }
        return change(
                request,
                new AccessCommand.PutPolicy(
                        new Policy(name, description(body), text, grants, attachment(body.objectOrEmpty("JobACL")))));
    }

    private static Policy.@Nullable Attachment attachment(Fields given) {
        List<String> outermostFirst = List.of("Namespace", "JobID", "Group", "Task");
        for (int i = 1; i < outermostFirst.size(); i++) {
            if (given.asksFor(outermostFirst.get(i))) {
                given.requiredText(outermostFirst.get(i - 1));
            }
        }
        return given.text("Namespace").isEmpty()
                ? null
                : new Policy.Attachment(
                        given.text("Namespace"), given.text("JobID"), given.text("Group"), given.text("Task"));
    }

    private CompletionStage<Reply> putRole(Request request, String id) {
        Fields body = request.json();
        body.requireSame("ID", id);
        List<String> policies = body.objects("Policies").stream()
                .map(link -> link.requiredText("Name"))
                .distinct()
                .toList();
        if (policies.isEmpty()) {
            throw ApiException.badRequest("a role needs at least one policy");
        }
        Role role = new Role(
                id.isEmpty() ? Ids.random() : id, checkedName("role", body.text("Name")), description(body), policies);
        return writes.submit(request, new AccessCommand.PutRole(role, !id.isEmpty()))
                .thenApply(outcome -> Writes.indexed(outcome.reached(), Reply.json(AclJson.role(writes.view(), role))));
    }

    private static String checkedName(String what, String name) {
        if (!NAME.matcher(name).matches()) {
            throw ApiException.badRequest(
                    "invalid name: a %s's has 1 to 128 letters, digits and dashes".formatted(what));
        }
        return name;
    }

    private static String description(Fields body) {
        return body.text("Description", LONGEST_DESCRIPTION);
    }

    private CompletionStage<Reply> change(Request request, AccessCommand command) {
        return writes.submit(request, command).thenApply(outcome -> Writes.indexed(outcome.reached(), Reply.empty()));
    }

    /** All policies, or only the named ones. */
    private record Policies(@Nullable List<String> names, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.ACL_POLICY.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.page(
                    Ranges.startingWith(state.access().policies(), listing.prefix()).values().stream()
                            .filter(policy -> names == null || names.contains(policy.name())),
                    Listing.Layout.<Policy>of(
                            policy -> Listing.Position.of(policy.name()), policy -> AclJson.stub(state, policy)));
        }
    }

    /** All roles, or only the named ones. */
    private record Roles(@Nullable List<String> ids, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.ACL_ROLE.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.page(
                    Ranges.startingWith(state.access().roles(), listing.prefix()).values().stream()
                            .filter(role -> ids == null || ids.contains(role.id())),
                    Listing.Layout.<Role>of(role -> Listing.Position.of(role.id()), role -> AclJson.role(state, role)));
        }
    }

    private record RoleNamed(String name) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.ACL_ROLE.all());
        }

        @Override
        public Answer answer(ClusterState state) {
            return Answer.of(state.access().roleNamed(name), "ACL role", role -> AclJson.role(state, role));
        }
    }
}
