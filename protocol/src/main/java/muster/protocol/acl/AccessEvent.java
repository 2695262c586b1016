package muster.protocol.acl;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What happens to policies, roles, tokens and signing keys. */
public sealed interface AccessEvent extends Event<Access> {
    Access amend(Access access);

    @Override
    default Class<Access> stateType() {
        return Access.class;
    }

    @Override
    default Access evolve(@Nullable Access state) {
        return amend(requireNonNullElse(state, Access.EMPTY));
    }

    @Variant(1300)
    record AclBootstrapped(Token token) implements AccessEvent {
        @Override
        public Access amend(Access access) {
            return access.withToken(token);
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Access.BOOTSTRAP_ROW, Table.ACL_TOKEN.row(token.accessor()));
        }

        @Override
        public String summary() {
            return "bootstrapped, with token " + token.accessor();
        }
    }

    @Variant(1301)
    record PolicyWritten(Policy policy) implements AccessEvent {
        @Override
        public Access amend(Access access) {
            return access.withPolicies(access.policies().plus(policy.name(), policy));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.ACL_POLICY.row(policy.name()));
        }

        @Override
        public String summary() {
            return "policy %s written".formatted(policy.name());
        }
    }

    @Variant(1302)
    record PolicyDeleted(String name) implements AccessEvent {
        @Override
        public Access amend(Access access) {
            return access.withPolicies(access.policies().minus(name));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.ACL_POLICY.row(name));
        }

        @Override
        public String summary() {
            return "policy %s deleted".formatted(name);
        }
    }

    @Variant(1303)
    record RoleWritten(Role role) implements AccessEvent {
        @Override
        public Access amend(Access access) {
            return access.withRoles(access.roles().plus(role.id(), role));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.ACL_ROLE.row(role.id()));
        }

        @Override
        public String summary() {
            return "role %s written".formatted(role.name());
        }
    }

    @Variant(1304)
    record RoleDeleted(String id) implements AccessEvent {
        @Override
        public Access amend(Access access) {
            return access.withRoles(access.roles().minus(id));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.ACL_ROLE.row(id));
        }

        @Override
        public String summary() {
            return "role %s deleted".formatted(id);
        }
    }

    @Variant(1305)
    record TokenWritten(Token token) implements AccessEvent {
        @Override
        public Access amend(Access access) {
            return access.withToken(token);
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.ACL_TOKEN.row(token.accessor()));
        }

        @Override
        public String summary() {
            return "token %s written".formatted(token.accessor());
        }
    }

    @Variant(1306)
    record TokenDeleted(String accessor) implements AccessEvent {
        @Override
        public Access amend(Access access) {
            return access.withoutToken(accessor);
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.ACL_TOKEN.row(accessor));
        }

        @Override
        public String summary() {
            return "token %s deleted".formatted(accessor);
        }
    }

    @Variant(1307)
    record OneTimeTokenIssued(OneTimeToken token) implements AccessEvent {
        @Override
        public Access amend(Access access) {
            return access.withOneTimeTokens(access.oneTimeTokens().plus(token.accessor(), token));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of();
        }

        @Override
        public String summary() {
            return "one-time token issued for " + token.accessor();
        }
    }

    @Variant(1308)
    record OneTimeTokenExchanged(String accessor) implements AccessEvent {
        @Override
        public Access amend(Access access) {
            return access.withOneTimeTokens(access.oneTimeTokens().minus(accessor));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of();
        }

        @Override
        public String summary() {
            return "one-time token exchanged for " + accessor;
        }
    }

    @Variant(1309)
    record SigningKeyAdded(SigningKey key) implements AccessEvent {
        @Override
        public Access amend(Access access) {
            return access.withSigningKeys(access.signingKeys().plus(key.id(), key));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.SIGNING_KEY.row(key.id()));
        }

        @Override
        public String summary() {
            return "signing key %s added".formatted(key.id());
        }
    }

    @Variant(1310)
    record SigningKeyRemoved(String id) implements AccessEvent {
        @Override
        public Access amend(Access access) {
            return access.withSigningKeys(access.signingKeys().minus(id));
        }

        @Override
        public List<Row> touches(EntityId entity) {
            return List.of(Table.SIGNING_KEY.row(id));
        }

        @Override
        public String summary() {
            return "signing key %s removed".formatted(id);
        }
    }
}
