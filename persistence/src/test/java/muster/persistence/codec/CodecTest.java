package muster.persistence.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import muster.protocol.entity.Command;
import muster.protocol.entity.Event;
import muster.protocol.schema.NewerFormatException;
import muster.protocol.schema.Shape;
import muster.protocol.schema.Variant;
import muster.protocol.schema.VariantShape;
import muster.protocol.view.ClusterState;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class CodecTest {
    enum Colour {
        RED,
        GREEN
    }

    enum FewerColours {
        RED
    }

    sealed interface Pet {
        @Variant(1)
        record Cat(String name) implements Pet {}

        @Variant(2)
        record Dog(int tricks) implements Pet {}
    }

    sealed interface FewerPets {
        @Variant(1)
        record Cat(String name) implements FewerPets {}
    }

    record Older(String name) {}

    record Newer(
            String name,
            int count,
            double weight,
            Instant born,
            List<Pet> pets,
            SortedMap<String, Older> friends,
            @Nullable Older parent) {}

    record Painted(Colour colour, Pet pet) {}

    record PaintedBefore(FewerColours colour, FewerPets pet) {}

    private static <T> T reread(Object value, Class<T> as) {
        return new Codec<>(as, 200).decode(encode(value, value.getClass()));
    }

    private static <T> byte[] encode(Object value, Class<T> type) {
        return new Codec<>(type, 200).encode(type.cast(value));
    }

    private static <T> void assertEveryCaseSurvives(Class<T> family) {
        Codec<T> codec = new Codec<>(family, 200);
        VariantShape.of(family).cases().forEach((number, shape) -> {
            for (long seed = 0; seed < 10; seed++) {
                T value = family.cast(new Arbitrary(seed).of(shape, 0));
                assertThat(codec.decode(codec.encode(value)))
                        .as("%s from seed %d", shape.type(), seed)
                        .isEqualTo(value);
            }
        });
    }

    @Test
    void everyEventSurvivesTheRoundTrip() {
        assertEveryCaseSurvives(Event.class);
    }

    @Test
    void everyCommandSurvivesTheRoundTrip() {
        assertEveryCaseSurvives(Command.class);
    }

    @Property(tries = 30, seed = "1")
    void anyStateSurvivesTheRoundTrip(@ForAll long seed) {
        ClusterState state = (ClusterState) new Arbitrary(seed).of(Shape.of(ClusterState.class), 0);
        byte[] bytes = Codec.STATES.encode(state);

        assertThat(Codec.STATES.decode(bytes)).isEqualTo(state);
        assertThat(Codec.STATES.sizeOf(state)).isEqualTo(bytes.length);
    }

    @Test
    void componentsAppendedLaterReadAsEmpty() {
        assertThat(reread(new Older("rex"), Newer.class))
                .isEqualTo(new Newer("rex", 0, 0, Instant.EPOCH, List.of(), TreePMap.empty(), null));
    }

    @Test
    void componentsThatTheReaderDoesNotKnowAreSkipped() {
        Newer newer = new Newer(
                "rex",
                3,
                1.5,
                Instant.ofEpochSecond(5, 6),
                List.of(new Pet.Cat("tom"), new Pet.Dog(2)),
                TreePMap.singleton("a", new Older("b")),
                new Older("c"));

        assertThat(reread(newer, Older.class)).isEqualTo(new Older("rex"));
    }

    @Test
    void casesFromANewerReleaseAreRefusedByName() {
        assertThatThrownBy(() -> reread(new Painted(Colour.GREEN, new Pet.Cat("")), PaintedBefore.class))
                .hasMessage("FewerColours number 1 comes from a newer release of Muster");
        assertThatThrownBy(() -> reread(new Painted(Colour.RED, new Pet.Dog(1)), PaintedBefore.class))
                .hasMessage("FewerPets number 2 comes from a newer release of Muster");
    }

    @Test
    void aNewerFormatIsRefused() {
        byte[] bytes = Codec.STATES.encode(ClusterState.EMPTY);
        bytes[0] = Codec.SEALED_FORMAT_VERSION + 1;

        assertThatThrownBy(() -> Codec.STATES.decode(bytes))
                .isInstanceOf(NewerFormatException.class)
                .hasMessageContaining("has format 3");
    }

    @Test
    void bytesThatWereCutShortAreRefused() {
        byte[] bytes = Codec.STATES.encode(ClusterState.EMPTY);

        assertThatThrownBy(() -> Codec.STATES.decode(Arrays.copyOf(bytes, bytes.length - 1)))
                .isInstanceOf(FormatException.class);
    }
}
