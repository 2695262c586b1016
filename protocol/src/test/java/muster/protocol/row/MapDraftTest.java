package muster.protocol.row;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class MapDraftTest {
    @Test
    void behavesAsAMapThroughAnyChangesAndBuilds() {
        Random random = new Random(1);
        TreeMap<Integer, Integer> model = new TreeMap<>();
        MapDraft<Integer, Integer> draft = new MapDraft<>(TreePMap.<Integer, Integer>empty());

        for (int step = 0; step < 5000; step++) {
            int key = random.nextInt(20);
            Integer value = random.nextBoolean() ? step : null;
            model.compute(key, (same, old) -> value);
            draft.set(key, value);

            int other = random.nextInt(20);
            assertThat(draft.get(other)).as("step %d", step).isEqualTo(model.get(other));
            if (random.nextInt(30) == 0) {
                assertThat(draft.build()).as("step %d", step).isEqualTo(model);
                draft = new MapDraft<>(draft.build());
            }
        }
    }
}
