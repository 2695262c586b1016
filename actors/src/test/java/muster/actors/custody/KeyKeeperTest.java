package muster.actors.custody;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import muster.actors.time.FakeTicker;
import muster.actors.view.View;
import muster.actors.wire.RecordingPost;
import muster.persistence.history.MemoryJournal;
import muster.persistence.keys.Keystore;
import muster.persistence.keys.RootKey;
import muster.persistence.log.Annex;
import muster.persistence.log.Position;
import muster.persistence.log.Snapshot;
import muster.protocol.control.MemoryCluster;
import muster.protocol.entity.Command;
import muster.protocol.entity.Refusal;
import muster.protocol.schema.Bytes;
import muster.protocol.settings.KeyringCommand;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyKeeperTest {
    @Test
    void aRotationThatKeepsFailingMakesOneKey(@TempDir Path folder) throws IOException {
        FakeTicker ticker = new FakeTicker();
        Keystore store = new Keystore(folder);
        RootKey first = RootKey.generate();
        store.add(first);
        MemoryCluster cluster = new MemoryCluster();
        cluster.must(new KeyringCommand.Add(first.id(), cluster.now(), false));
        cluster.must(new KeyringCommand.Activate(first.id()));
        View view = new View(Runnable::run, ticker);
        view.open(
                new Snapshot(new Position(1, cluster.view().index(), cluster.now(), Bytes.EMPTY), cluster.view()),
                new View.Source(new MemoryJournal(), Annex.NONE, CompletableFuture::new));
        List<Command<?>> asked = new ArrayList<>();
        KeyKeeper keeper = new KeyKeeper(new KeyKeeper.Parts(
                store,
                new RecordingPost(message -> {}),
                view,
                (command, origin) -> {
                    asked.add(command);
                    return CompletableFuture.completedFuture(new Refusal(Refusal.Code.UNAVAILABLE, "no journal"));
                },
                cluster::status,
                ticker,
                Runnable::run,
                Duration.ofDays(30)));

        ticker.advance(Duration.ofDays(31).toMillis());
        IntStream.range(0, 5).forEach(tick -> keeper.tick());

        assertThat(asked).hasSize(5);
        assertThat(store.all()).hasSize(2);
    }
}
