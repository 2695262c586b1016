package muster.actors.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class MembershipTest {
    /** Throws as Scala does, without declaring it. */
    @SuppressWarnings("unchecked")
    private static <E extends Exception> ClusterSession timeOut() throws E {
        throw (E) new TimeoutException("binding");
    }

    @Test
    void aStartThatTimesOutInsidePekkoIsTriedAgain() throws InterruptedException {
        CountDownLatch tries = new CountDownLatch(2);
        Membership membership = new Membership(
                () -> {
                    tries.countDown();
                    return timeOut();
                },
                new CompletableFuture<>(),
                () -> 0);

        membership.start();
        try {
            assertThat(tries.await(30, TimeUnit.SECONDS)).isTrue();
        } finally {
            membership.leave();
        }
    }
}
