package muster.actors.membership;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import java.lang.ref.WeakReference;
import java.time.Duration;
import muster.actors.wire.LeaderMessage;
import muster.actors.wire.Submit;
import muster.actors.wire.ToServer;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.testkit.typed.javadsl.TestProbe;
import org.junit.jupiter.api.Test;

class ActorPostTest {
    @Test
    void aThreadThatSentThroughAnActorSystemDoesNotKeepItOnceItHasEnded() throws InterruptedException {
        WeakReference<ActorSystem> ended = sendAndEnd(new ActorPost());

        for (int attempt = 0; attempt < 100 && ended.get() != null; attempt++) {
            System.gc();
            Thread.sleep(100);
        }

        assertThat(ended.get()).isNull();
    }

    private static WeakReference<ActorSystem> sendAndEnd(ActorPost post) {
        ActorTestKit kit =
                ActorTestKit.create(ConfigFactory.parseString("""
                pekko.remote.artery.canonical { hostname = "127.0.0.1", port = 0 }
                pekko.actor.testkit.typed.system-shutdown-default = 60s
                """).withFallback(ConfigFactory.load("muster-cluster")));
        TestProbe<ToServer> inbox = kit.createTestProbe();
        post.connect(
                kit.system(),
                inbox.ref(),
                inbox.ref()::tell,
                kit.<LeaderMessage>createTestProbe().ref(),
                kit.<Submit>createTestProbe().ref());
        ToServer message = new ToServer.CommitIndex(1, 2);

        post.toServer(post.self(), message);

        inbox.expectMessage(Duration.ofSeconds(60), message);
        post.disconnect();
        kit.shutdownTestKit();
        return new WeakReference<>(kit.system().classicSystem());
    }
}
