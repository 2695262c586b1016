package muster.actors.entity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import muster.actors.wire.RecordingPost;
import muster.actors.wire.Submit;
import muster.actors.wire.ToServer;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Submission;
import muster.protocol.variable.Variable;
import muster.protocol.variable.VariableCommand;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class DeskTest {
    private static Submit put(long nonce) {
        Variable variable = new Variable("default", "path", TreePMap.singleton("value", "v"));
        CommandId id = new CommandId(Long.MAX_VALUE, nonce);
        return new Submit(new Submission(id, Origin.ANONYMOUS, new VariableCommand.Put(variable, null)), "me");
    }

    @Test
    void aFullDeskRefusesNewCommandsButNotTheResendOfOneThatWaits() {
        List<ToServer> answers = new ArrayList<>();
        Desk desk = new Desk(put(0).submission().command().entity(), new RecordingPost(answers::add), new Random(1));
        IntStream.range(0, Desk.CAPACITY).forEach(n -> desk.receive(put(n)));

        desk.receive(put(7));
        assertThat(answers).isEmpty();

        desk.receive(put(Desk.CAPACITY));
        assertThat(answers).singleElement().asString().contains("OVERLOADED");
    }
}
