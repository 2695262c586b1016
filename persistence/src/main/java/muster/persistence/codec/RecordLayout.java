package muster.persistence.codec;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.ArrayList;
import java.util.List;
import muster.protocol.schema.RecordShape;
import muster.protocol.schema.Sensitive;
import org.jspecify.annotations.Nullable;

/**
 * A record as tagged fields. A field's tag is its position, so components may be appended and renamed, but not removed
 * or reordered. Empty fields are left out, and unknown ones are skipped.
 */
final class RecordLayout implements Layout {
    private static final ClassValue<RecordLayout> LAYOUTS = new ClassValue<>() {
        @Override
        protected RecordLayout computeValue(Class<?> type) {
            return new RecordLayout(RecordShape.of(type));
        }
    };

    private record Slot(
            RecordShape.Component component,
            Layout layout,
            int header,
            boolean secret,
            @Nullable Object absent,
            boolean required) {
        /** A secret that is kept apart leaves a number in its place. */
        int partedHeader() {
            return (header >>> Kind.BITS << Kind.BITS) | Kind.NUMBER.code();
        }
    }

    private final RecordShape shape;
    // Resolved on first use, since a record may contain its own type.
    private volatile Slot @Nullable [] slots;

    private RecordLayout(RecordShape shape) {
        this.shape = shape;
    }

    static RecordLayout of(Class<?> type) {
        return LAYOUTS.get(type);
    }

    private Slot[] slots() {
        Slot[] known = slots;
        if (known == null) {
            List<Slot> built = new ArrayList<>();
            for (RecordShape.Component component : shape.components()) {
                Layout layout = Layout.of(component.shape());
                int tag = built.size() + 1;
                built.add(new Slot(
                        component,
                        layout,
                        (tag << Kind.BITS) | layout.kind().code(),
                        isSecret(component, layout),
                        component.absent(),
                        component.absent() == null && !component.nullable()));
            }
            known = built.toArray(Slot[]::new);
            slots = known;
        }
        return known;
    }

    private boolean isSecret(RecordShape.Component component, Layout layout) {
        boolean secret = component.annotation(Sensitive.class) != null;
        if (secret && (layout.kind() == Kind.NUMBER || (component.absent() == null && !component.nullable()))) {
            throw new IllegalArgumentException("%s.%s is sensitive, so it must be no number, and able to be empty"
                    .formatted(shape.type().getSimpleName(), component.name()));
        }
        return secret;
    }

    @Override
    public Kind kind() {
        return Kind.RECORD;
    }

    @Override
    public void write(Output output, Object record) {
        for (Slot slot : slots()) {
            Object value = slot.component().of(record);
            if (value == null || isEmpty(value, slot.absent())) {
                continue;
            }
            if (slot.secret() && output instanceof Secrets.Parting parting) {
                output.writeVarInt(slot.partedHeader(), true);
                parting.writeSecret(slot.layout(), value);
            } else {
                output.writeVarInt(slot.header(), true);
                slot.layout().write(output, value);
            }
        }
        output.writeByte(0);
    }

    /** Most fields of most records are empty, so this avoids {@code equals} where it can. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isEmpty(Object value, @Nullable Object absent) {
        return value == absent || (absent != null && absent.equals(value));
    }

    @Override
    public Object read(Input input) {
        Slot[] known = slots();
        @Nullable Object[] values = new Object[known.length];
        for (int header = input.readVarInt(true); header != 0; header = input.readVarInt(true)) {
            int position = (header >>> Kind.BITS) - 1;
            if (position < 0 || position >= values.length) {
                Kind.inLowBitsOf(header).skip(input);
            } else if (header == known[position].header()) {
                values[position] = known[position].layout().read(input);
            } else if (known[position].secret()
                    && header == known[position].partedHeader()
                    && input instanceof Secrets.Joining joining) {
                values[position] = joining.readSecret(known[position].layout());
            } else {
                throw malformed(known[position], "is of another kind");
            }
        }
        for (int position = 0; position < values.length; position++) {
            if (values[position] == null) {
                if (known[position].required()) {
                    throw malformed(known[position], "is missing");
                }
                values[position] = known[position].absent();
            }
        }
        return shape.create(values);
    }

    private FormatException malformed(Slot slot, String problem) {
        return new FormatException("%s.%s %s"
                .formatted(shape.type().getSimpleName(), slot.component().name(), problem));
    }
}
