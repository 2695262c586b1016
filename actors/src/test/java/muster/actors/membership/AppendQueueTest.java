package muster.actors.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import muster.actors.wire.ToLeader;
import muster.persistence.plugin.SizedWrite;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.journal.Write;
import org.junit.jupiter.api.Test;

class AppendQueueTest {
    private final List<Runnable> queued = new ArrayList<>();
    private final List<String> sent = new ArrayList<>();
    private final AppendQueue queue = new AppendQueue(
            queued::add,
            (leader, message) -> sent.add(leader
                    + ((ToLeader.Appends) message)
                            .appends().stream()
                                    .map(append -> append.write().write().mark())
                                    .toList()));

    private void add(String leader, long mark, int bytes) {
        Write write = new Write(new EntityId(EntityKind.VARIABLE, "default/a"), 0, mark, List.of());
        queue.add(leader, new ToLeader.Append("me", new SizedWrite(write, bytes)));
    }

    @Test
    void writesTravelTogetherWhileTheyFitAndHaveOneLeader() {
        add("old", 1, 10);
        add("old", 2, 10);
        add("new", 3, 10);
        add("new", 4, SizedWrite.MOST_BYTES);
        queued.forEach(Runnable::run);

        assertThat(sent).containsExactly("old[1, 2]", "new[3]", "new[4]");
    }
}
