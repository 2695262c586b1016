package muster.persistence.codec;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.schema.NewerFormatException;
import muster.protocol.schema.RecordShape;
import muster.protocol.schema.Shape;
import muster.protocol.schema.VariantShape;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** Writes and reads the values of one {@link Shape}. */
interface Layout {

    Kind kind();

    void write(Output output, Object value);

    Object read(Input input);

    static Layout of(Shape shape) {
        if (shape instanceof Shape.Scalar scalar) {
            return new ScalarLayout(scalar);
        }
        if (shape instanceof Shape.EnumOf enumeration) {
            return new EnumLayout(enumeration.type(), enumeration.constants());
        }
        if (shape instanceof Shape.ListOf list) {
            return new ListLayout(of(list.element()));
        }
        if (shape instanceof Shape.MapOf map) {
            return new MapLayout(of(map.key()), of(map.value()));
        }
        if (shape instanceof VariantShape variant) {
            return new VariantLayout(variant);
        }
        return RecordLayout.of(((RecordShape) shape).type());
    }

    private static void expectKind(Input input, Layout layout) {
        Kind found = Kind.inLowBitsOf(input.readByte());
        if (found != layout.kind()) {
            throw new FormatException("found %s elements where %s was expected".formatted(found, layout.kind()));
        }
    }

    record EnumLayout(Class<?> type, List<Object> constants) implements Layout {
        @Override
        public Kind kind() {
            return Kind.NUMBER;
        }

        @Override
        public void write(Output output, Object value) {
            output.writeVarLong(constants.indexOf(value), false);
        }

        @Override
        public Object read(Input input) {
            long position = input.readVarLong(false);
            if (position < 0 || position >= constants.size()) {
                throw NewerFormatException.ofCase(type, position);
            }
            return constants.get((int) position);
        }
    }

    record ListLayout(Layout element) implements Layout {
        @Override
        public Kind kind() {
            return Kind.LIST;
        }

        @Override
        public void write(Output output, Object value) {
            List<?> list = (List<?>) value;
            output.writeVarInt(list.size(), true);
            output.writeByte(element.kind().code());
            list.forEach(item -> element.write(output, item));
        }

        @Override
        public Object read(Input input) {
            int count = input.readVarInt(true);
            expectKind(input, element);
            if (count == 1) {
                return List.of(element.read(input));
            }
            List<Object> list = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                list.add(element.read(input));
            }
            return List.copyOf(list);
        }
    }

    record MapLayout(Layout keys, Layout values) implements Layout {
        private static final PSortedMap<Object, Object> EMPTY = naturallyOrdered();

        /** Each addition to an immutable map copies a path of its tree, so a larger one is built in one go. */
        private static final int FEW = 16;

        // Shape admits only maps in their keys' natural order, whatever the type of the keys.
        @SuppressWarnings("unchecked")
        private static PSortedMap<Object, Object> naturallyOrdered() {
            return (PSortedMap<Object, Object>) (PSortedMap<?, ?>) TreePMap.<String, Object>empty();
        }

        @Override
        public Kind kind() {
            return Kind.MAP;
        }

        @Override
        public void write(Output output, Object value) {
            Map<?, ?> map = (Map<?, ?>) value;
            output.writeVarInt(map.size(), true);
            output.writeByte(keys.kind().code());
            output.writeByte(values.kind().code());
            map.forEach((key, item) -> {
                keys.write(output, key);
                values.write(output, item);
            });
        }

        @Override
        public Object read(Input input) {
            int count = input.readVarInt(true);
            expectKind(input, keys);
            expectKind(input, values);
            if (count > FEW) {
                SortedMap<Object, Object> all = new TreeMap<>();
                for (int i = 0; i < count; i++) {
                    all.put(keys.read(input), values.read(input));
                }
                return TreePMap.fromSortedMap(all);
            }
            PSortedMap<Object, Object> map = EMPTY;
            for (int i = 0; i < count; i++) {
                map = map.plus(keys.read(input), values.read(input));
            }
            return map;
        }
    }

    record VariantLayout(VariantShape shape) implements Layout {
        @Override
        public Kind kind() {
            return Kind.VARIANT;
        }

        @Override
        public void write(Output output, Object value) {
            output.writeVarLong(shape.numberOf(value), false);
            RecordLayout.of(value.getClass()).write(output, value);
        }

        @Override
        public Object read(Input input) {
            int number = (int) input.readVarLong(false);
            RecordShape found = shape.numbered(number);
            if (found == null) {
                throw NewerFormatException.ofCase(shape.type(), number);
            }
            return RecordLayout.of(found.type()).read(input);
        }
    }
}
