package muster.protocol.settings;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.entity.Ids;
import muster.protocol.row.Row;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** A key is made, or moves to another state. */
@Variant(841)
public record RootKeyChanged(Keyring.Key key) implements Event<Settings> {
    @Override
    public Class<Settings> stateType() {
        return Settings.class;
    }

    @Override
    public Settings evolve(@Nullable Settings state) {
        Settings settings = requireNonNullElse(state, Settings.DEFAULT);
        return settings.withKeyring(settings.keyring().with(key));
    }

    @Override
    public List<Row> touches(EntityId entity) {
        return List.of(key.row());
    }

    @Override
    public String summary() {
        return "encryption key %s is %s"
                .formatted(Ids.brief(key.id()), key.state().name().toLowerCase(Locale.ROOT));
    }
}
