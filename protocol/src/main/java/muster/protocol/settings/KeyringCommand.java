package muster.protocol.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.stream.Stream;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Refusal;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What can be asked of the keyring. */
public sealed interface KeyringCommand extends Command<Settings> {
    Decision<Settings> decide(Keyring keyring, Instant now);

    @Override
    default Class<Settings> stateType() {
        return Settings.class;
    }

    @Override
    default EntityId entity() {
        return Settings.ENTITY;
    }

    @Override
    default Decision<Settings> decide(@Nullable Settings state, Circumstances circumstances) {
        return decide(requireNonNullElse(state, Settings.DEFAULT).keyring(), circumstances.now());
    }

    /** Announces a key that the sender has on its disk. */
    @Variant(841)
    record Add(String id, Instant due, boolean supersedes) implements KeyringCommand {
        @Override
        public Decision<Settings> decide(Keyring keyring, Instant now) {
            return keyring.keys().size() >= Keyring.MOST_KEYS
                    ? Decision.refuse(
                            Refusal.Code.TOO_LARGE, "a journal is limited to %d keys".formatted(Keyring.MOST_KEYS))
                    : Decision.emit(
                            new RootKeyChanged(new Keyring.Key(id, Keyring.State.PENDING, now, due, supersedes)));
        }
    }

    /** The sender has seen that every server has the key. */
    @Variant(842)
    record Activate(String id) implements KeyringCommand {
        @Override
        public Decision<Settings> decide(Keyring keyring, Instant now) {
            Keyring.Key next = keyring.keys().get(id);
            if (next == null || next.state() != Keyring.State.PENDING) {
                return Decision.unchanged();
            }
            Keyring.State fate = next.supersedes() ? Keyring.State.SUPERSEDED : Keyring.State.RETIRED;
            Stream<Keyring.Key> earlier = keyring.listed()
                    .filter(key -> key.state() == Keyring.State.ACTIVE
                            || (next.supersedes() && key.state() == Keyring.State.RETIRED))
                    .map(key -> key.in(fate));
            return Decision.emit(Stream.concat(Stream.of(next.in(Keyring.State.ACTIVE)), earlier)
                    .map(RootKeyChanged::new)
                    .toList());
        }
    }

    /** The sender has seen that the present state can be loaded without the key. */
    @Variant(843)
    record Remove(String id) implements KeyringCommand {
        @Override
        public Decision<Settings> decide(Keyring keyring, Instant now) {
            if (!keyring.lists(id)) {
                return Decision.refuse(Refusal.Code.NOT_FOUND, "key %s not found".formatted(id));
            }
            return id.equals(keyring.active())
                    ? Decision.refuse(Refusal.Code.CONFLICT, "the active key cannot be removed: rotate first")
                    : Decision.emit(new RootKeyChanged(
                            requireNonNull(keyring.keys().get(id)).in(Keyring.State.REMOVED)));
        }
    }
}
