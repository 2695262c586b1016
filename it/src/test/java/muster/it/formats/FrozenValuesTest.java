package muster.it.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.actors.wire.KryoSerializer;
import muster.actors.wire.Wire;
import muster.client.state.StateFile;
import muster.persistence.codec.Codec;
import muster.protocol.entity.Event;
import muster.protocol.journal.Batch;
import muster.protocol.journal.Write;
import muster.protocol.schema.VariantShape;
import muster.protocol.view.ClusterState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bytes of every type still read as the value that was written. A fixture is a line: its name, bytes and value. */
class FrozenValuesTest {
    private interface Writer {
        byte[] write(Object value) throws IOException;
    }

    private interface Reader {
        Object read(Class<?> type, byte[] bytes) throws IOException;
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Fixture(String name, byte[] bytes, String value) {
        static Fixture parse(String line) {
            String[] parts = line.split("\t", 3);
            return new Fixture(parts[0], Base64.getDecoder().decode(parts[1]), parts[2]);
        }

        String line() {
            return String.join("\t", name, Base64.getEncoder().encodeToString(bytes), value);
        }
    }

    @Test
    void everyEventIsReadFromASealedBatch() throws IOException {
        List<Fixture> fixtures = check(
                "events.tsv",
                casesOf(Event.class),
                event -> Codec.BATCHES.seal(batchOf((Event<?>) event), Fixtures.KEY),
                (type, bytes) -> eventIn(Codec.BATCHES.decode(bytes, Fixtures.KEYS)));

        assertThat(fixtures)
                .filteredOn(each -> each.value().contains(Sample.SECRET))
                .isNotEmpty()
                .allSatisfy(each -> {
                    assertThat(new String(each.bytes(), UTF_8)).doesNotContain(Sample.SECRET);
                    assertThat(Description.of(Codec.BATCHES.decode(each.bytes())))
                            .doesNotContain(Sample.SECRET);
                });
    }

    @Test
    void aCheckpointWithEveryTableIsRead() throws IOException {
        check(
                "states.tsv",
                Map.of("ClusterState", ClusterState.class),
                state -> Codec.STATES.pack((ClusterState) state, Fixtures.KEY),
                (type, bytes) -> Codec.STATES.unpack(new ByteArrayInputStream(bytes), Fixtures.KEYS));
    }

    @Test
    void everyMessageBetweenServersIsRead() throws IOException {
        KryoSerializer serializer = new KryoSerializer();
        check(
                "messages.tsv",
                casesOf(Wire.class),
                serializer::toBinary,
                (type, bytes) -> serializer.fromBinaryJava(bytes, type));
    }

    @Test
    void everyFileOfAClientsStateIsRead(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("state");
        SortedMap<String, Class<?>> types = new TreeMap<>();
        Roots.CLIENT_STATE.forEach(
                type -> types.put(type.getName().substring(type.getPackageName().length() + 1), type));
        assertThat(types).containsKeys("NodeCredentials", "ContainerRecord", "NodeDescription$Applied");

        check(
                "client-state.tsv",
                types,
                value -> {
                    new StateFile<>(file, Record.class).write((Record) value);
                    return Files.readAllBytes(file);
                },
                (type, bytes) -> new StateFile<>(Files.write(file, bytes), type.asSubclass(Record.class))
                        .read()
                        .orElseThrow());
    }

    private static List<Fixture> check(String file, Map<String, Class<?>> types, Writer writer, Reader reader)
            throws IOException {
        if (Fixtures.ADDING) {
            add(file, types, writer);
        }
        List<Fixture> fixtures =
                Fixtures.lines(file).stream().map(Fixture::parse).toList();
        assertThat(fixtures.stream().map(Fixture::name).distinct())
                .as("every type needs a fixture in %s, and none may go. To add one: %s", file, Fixtures.HOW_TO_ADD)
                .containsExactlyInAnyOrderElementsOf(types.keySet());
        for (Fixture fixture : fixtures) {
            assertThat(Description.of(reader.read(types.get(fixture.name()), fixture.bytes())))
                    .as("%s in %s", fixture.name(), file)
                    .isEqualTo(fixture.value());
        }
        return fixtures;
    }

    /** A type that has grown gets another line, and keeps its earlier ones. */
    private static void add(String file, Map<String, Class<?>> types, Writer writer) throws IOException {
        List<String> known = Fixtures.lines(file).stream()
                .map(line -> Fixture.parse(line).value())
                .toList();
        List<String> fresh = new ArrayList<>();
        for (Map.Entry<String, Class<?>> type : types.entrySet()) {
            Object sample = Sample.of(type.getValue());
            String value = Description.of(sample);
            if (!known.contains(value)) {
                fresh.add(new Fixture(type.getKey(), writer.write(sample), value).line());
            }
        }
        Fixtures.append(file, fresh);
    }

    private static Map<String, Class<?>> casesOf(Class<?> family) {
        SortedMap<String, Class<?>> types = new TreeMap<>();
        VariantShape.of(family)
                .cases()
                .forEach((number, shape) -> types.put(shape.type().getSimpleName() + "#" + number, shape.type()));
        return types;
    }

    private static Batch batchOf(Event<?> event) {
        Write write = Sample.of(Write.class);
        Write.Part part = write.parts().get(0);
        List<Write.Part> parts = List.of(new Write.Part(part.command(), part.origin(), List.of(event)));
        return new Batch(1, Instant.EPOCH, List.of(new Write(write.entity(), write.follows(), write.mark(), parts)));
    }

    private static Event<?> eventIn(Batch batch) {
        return batch.entries().get(0).event();
    }
}
