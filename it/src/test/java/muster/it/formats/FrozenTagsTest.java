package muster.it.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import muster.actors.wire.KryoSerializer;
import muster.actors.wire.Wire;
import muster.persistence.codec.Codec;
import muster.protocol.journal.Batch;
import muster.protocol.journal.Submission;
import muster.protocol.journal.Write;
import muster.protocol.view.ClusterState;
import org.junit.jupiter.api.Test;

/** A number that has been released keeps its meaning. New ones may follow it. */
class FrozenTagsTest {
    private static final String FILE = "tags.txt";

    @Test
    void noFieldTagVariantNumberOrEnumPositionHasChanged() {
        SortedMap<String, String> present = Tags.of(Roots.all());
        if (Fixtures.ADDING) {
            List<String> known =
                    Fixtures.lines(FILE).stream().map(FrozenTagsTest::tagIn).toList();
            Fixtures.append(
                    FILE,
                    present.keySet().stream()
                            .filter(tag -> !known.contains(tag))
                            .map(tag -> tag + " " + present.get(tag))
                            .toList());
        }

        List<String> frozen = Fixtures.lines(FILE);
        assertThat(frozen).isNotEmpty();
        assertThat(changes(frozen, present))
                .as("released data would be misread: see docs/formats.md")
                .isEmpty();
    }

    @Test
    void aSwapOrARemovalIsAChangeAndAppendingIsNot() {
        List<String> frozen = List.of("Note#01 title: string", "Note#02 body: string");

        assertThat(changes(
                        frozen,
                        Map.of("Note#01", "title: string", "Note#02", "body: string", "Note#03", "at: instant")))
                .isEmpty();
        assertThat(changes(frozen, Map.of("Note#01", "body: string")))
                .containsExactly("Note#01 title: string is now body: string", "Note#02 body: string is now gone");
    }

    @Test
    void noRegisteredIdHasChanged() {
        assertThat(Stream.of(
                        idOf(Codec.BATCHES, Batch.class),
                        idOf(Codec.STATES, ClusterState.class),
                        idOf(Codec.PARTS, Write.Part.class),
                        idOf(Codec.SUBMISSIONS, Submission.class),
                        idOf(KryoSerializer.MESSAGES, Wire.class),
                        new KryoSerializer().identifier()))
                .containsExactly(100, 101, 102, 103, 110, 7701);
    }

    /** It follows the format's version, and Kryo adds two to it. */
    private static <T> int idOf(Codec<T> codec, Class<T> type) {
        return codec.encode(Sample.of(type))[1] - 2;
    }

    private static List<String> changes(List<String> frozen, Map<String, String> present) {
        return frozen.stream()
                .filter(line -> !line.equals(tagIn(line) + " " + present.get(tagIn(line))))
                .map(line -> line + " is now " + present.getOrDefault(tagIn(line), "gone"))
                .toList();
    }

    private static String tagIn(String line) {
        return line.substring(0, line.indexOf(' '));
    }
}
