package muster.protocol.acl;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Refusal;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What can be asked of policies, roles, tokens and signing keys. */
public sealed interface AccessCommand extends Command<Access> {
    Decision<Access> decideOn(Access access, Circumstances circumstances);

    @Override
    default Class<Access> stateType() {
        return Access.class;
    }

    @Override
    default EntityId entity() {
        return Access.ENTITY;
    }

    @Override
    default Decision<Access> decide(@Nullable Access state, Circumstances circumstances) {
        return decideOn(requireNonNullElse(state, Access.EMPTY), circumstances);
    }

    private static Decision<Access> unlessSame(Object wanted, @Nullable Object present, AccessEvent event) {
        return wanted.equals(present) ? Decision.unchanged() : Decision.emit(event);
    }

    private static Decision<Access> ifPresent(@Nullable Object present, AccessEvent event) {
        return present == null ? Decision.unchanged() : Decision.emit(event);
    }

    /** Makes the first token, or another if {@code resetIndex} is the index at which that was last done. */
    @Variant(1300)
    record Bootstrap(Token token, long resetIndex) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            long done = circumstances.modifyIndex(Access.BOOTSTRAP_ROW);
            if (done != 0 && (resetIndex <= 0 || resetIndex != done)) {
                return Decision.refuse(
                        Refusal.Code.INVALID,
                        "ACL bootstrap already done" + (done > 0 ? " (reset index: %d)".formatted(done) : ""));
            }
            return access.accessors().containsKey(token.secretHash())
                    ? Decision.refuse(Refusal.Code.INVALID, "choose another secret")
                    : Decision.emit(new AccessEvent.AclBootstrapped(token));
        }
    }

    @Variant(1301)
    record PutPolicy(Policy policy) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            return unlessSame(policy, access.policies().get(policy.name()), new AccessEvent.PolicyWritten(policy));
        }
    }

    @Variant(1302)
    record DeletePolicy(String name) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            return ifPresent(access.policies().get(name), new AccessEvent.PolicyDeleted(name));
        }
    }

    @Variant(1303)
    record PutRole(Role role, boolean replaces) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            if (replaces && !access.roles().containsKey(role.id())) {
                return Decision.refuse(Refusal.Code.NOT_FOUND, "ACL role not found");
            }
            Role namesake = access.roleNamed(role.name());
            if (namesake != null && !namesake.id().equals(role.id())) {
                return Decision.refuse(
                        Refusal.Code.INVALID, "a role named \"%s\" already exists".formatted(role.name()));
            }
            for (String policy : role.policies()) {
                if (!access.policies().containsKey(policy)) {
                    return Decision.refuse(Refusal.Code.INVALID, "policy \"%s\" does not exist".formatted(policy));
                }
            }
            return new CopyRole(role).decideOn(access, circumstances);
        }
    }

    /** Takes a role as the authoritative region has it. */
    @Variant(1304)
    record CopyRole(Role role) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            return unlessSame(role, access.roles().get(role.id()), new AccessEvent.RoleWritten(role));
        }
    }

    @Variant(1305)
    record DeleteRole(String id) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            return ifPresent(access.roles().get(id), new AccessEvent.RoleDeleted(id));
        }
    }

    /** A change, which {@code replaces} a token, never brings back one that was deleted meanwhile. */
    @Variant(1306)
    record PutToken(Token token, boolean replaces) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            Token present = access.tokens().get(token.accessor());
            return replaces && present == null
                    ? Decision.refuse(Refusal.Code.NOT_FOUND, "ACL token not found")
                    : unlessSame(token, present, new AccessEvent.TokenWritten(token));
        }
    }

    @Variant(1307)
    record DeleteTokens(List<String> accessors) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            return Decision.emit(accessors.stream()
                    .distinct()
                    .filter(access.tokens()::containsKey)
                    .map(AccessEvent.TokenDeleted::new)
                    .toList());
        }
    }

    @Variant(1308)
    record IssueOneTimeToken(OneTimeToken token) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            return access.tokens().containsKey(token.accessor())
                    ? Decision.emit(new AccessEvent.OneTimeTokenIssued(token))
                    : Decision.refuse(Refusal.Code.FORBIDDEN, "Permission denied");
        }
    }

    @Variant(1309)
    record ExchangeOneTimeToken(OneTimeToken token) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            return token.equals(access.oneTimeTokens().get(token.accessor()))
                            && circumstances.now().isBefore(token.expires())
                    ? Decision.emit(new AccessEvent.OneTimeTokenExchanged(token.accessor()))
                    : Decision.refuse(Refusal.Code.FORBIDDEN, "Permission denied");
        }
    }

    @Variant(1310)
    record AddSigningKey(SigningKey key, boolean onlyIfFirst) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            return onlyIfFirst && !access.signingKeys().isEmpty()
                    ? Decision.unchanged()
                    : Decision.emit(new AccessEvent.SigningKeyAdded(key));
        }
    }

    @Variant(1311)
    record RemoveSigningKey(String id) implements AccessCommand {
        @Override
        public Decision<Access> decideOn(Access access, Circumstances circumstances) {
            return ifPresent(access.signingKeys().get(id), new AccessEvent.SigningKeyRemoved(id));
        }
    }
}
