package muster.protocol.acl;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The state of the entity that says who may do what.
 *
 * @param roles by their identifiers
 * @param tokens by their accessors
 * @param accessors those of the tokens, by the hashes of their secrets
 * @param oneTimeTokens by the accessors of their tokens
 */
public record Access(
        PSortedMap<String, Policy> policies,
        PSortedMap<String, Role> roles,
        PSortedMap<String, Token> tokens,
        PSortedMap<String, String> accessors,
        PSortedMap<String, OneTimeToken> oneTimeTokens,
        PSortedMap<String, SigningKey> signingKeys) {

    public static final Access EMPTY = new Access(
            TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePMap.empty());
    public static final EntityId ENTITY = new EntityId(EntityKind.ACL, "");

    /** Exists once the first token has been made. Its index is the one that a reset must name. */
    public static final Row BOOTSTRAP_ROW = Table.ACL_BOOTSTRAP.row("");

    public @Nullable Token tokenWithSecret(String secret) {
        String accessor = accessors.get(Token.hashOf(secret));
        return accessor == null ? null : tokens.get(accessor);
    }

    public @Nullable Role roleNamed(String name) {
        return roles.values().stream()
                .filter(role -> role.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** The key that signs, which is the newest. */
    public @Nullable SigningKey activeKey() {
        return signingKeys.values().stream()
                .max(Comparator.comparing(SigningKey::created))
                .orElse(null);
    }

    public Caller anonymous() {
        return Caller.anonymous(permissions(policiesOf(null, null), List.of()));
    }

    public Caller callerOf(Token token) {
        Permissions may = token.management() ? Permissions.MANAGEMENT : permissions(policiesOf(token, null), List.of());
        return new Caller(token.accessor(), may, token, null);
    }

    public Caller callerOf(Workload workload) {
        return new Caller(
                workload.actor(), permissions(policiesOf(null, workload), workload.ownGrants()), null, workload);
    }

    /** The policies that the caller holds and that exist. */
    public List<Policy> policiesOf(Caller caller) {
        return policiesOf(caller.token(), caller.workload());
    }

    private List<Policy> policiesOf(@Nullable Token token, @Nullable Workload workload) {
        if (workload != null) {
            return policies.values().stream()
                    .filter(policy ->
                            policy.attachment() != null && policy.attachment().covers(workload))
                    .toList();
        }
        Stream<String> names = token == null
                ? Stream.of(Policy.ANONYMOUS)
                : Stream.concat(
                        token.policies().stream(), rolesOf(token).stream().flatMap(role -> role.policies().stream()));
        return names.distinct()
                .sorted()
                .map(policies::get)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Those of the token's roles that exist. */
    public List<Role> rolesOf(Token token) {
        return token.roles().stream().map(roles::get).filter(Objects::nonNull).toList();
    }

    private static Permissions permissions(List<Policy> held, List<Grant> own) {
        return Permissions.of(Stream.concat(held.stream().flatMap(policy -> policy.grants().stream()), own.stream())
                .toList());
    }

    /** Whether the thing in one of this entity's rows exists. */
    public boolean has(Row row) {
        return switch (row.table()) {
            case ACL_POLICY -> policies.containsKey(row.key());
            case ACL_ROLE -> roles.containsKey(row.key());
            case ACL_TOKEN -> tokens.containsKey(row.key());
            case SIGNING_KEY -> signingKeys.containsKey(row.key());
            default -> true;
        };
    }

    Access withPolicies(PSortedMap<String, Policy> changed) {
        return new Access(changed, roles, tokens, accessors, oneTimeTokens, signingKeys);
    }

    Access withRoles(PSortedMap<String, Role> changed) {
        return new Access(policies, changed, tokens, accessors, oneTimeTokens, signingKeys);
    }

    Access withOneTimeTokens(PSortedMap<String, OneTimeToken> changed) {
        return new Access(policies, roles, tokens, accessors, changed, signingKeys);
    }

    Access withSigningKeys(PSortedMap<String, SigningKey> changed) {
        return new Access(policies, roles, tokens, accessors, oneTimeTokens, changed);
    }

    Access withToken(Token token) {
        Access rest = withoutToken(token.accessor());
        return new Access(
                policies,
                roles,
                tokens.plus(token.accessor(), token),
                rest.accessors.plus(token.secretHash(), token.accessor()),
                oneTimeTokens,
                signingKeys);
    }

    Access withoutToken(String accessor) {
        Token token = tokens.get(accessor);
        return token == null
                ? this
                : new Access(
                        policies,
                        roles,
                        tokens.minus(accessor),
                        accessors.minus(token.secretHash()),
                        oneTimeTokens.minus(accessor),
                        signingKeys);
    }
}
