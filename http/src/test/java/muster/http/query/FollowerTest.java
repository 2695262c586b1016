package muster.http.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import muster.http.json.Json;
import org.junit.jupiter.api.Test;

class FollowerTest {
    private static final Answer ANY = Answer.of(Json.array());

    private static Result result(String content, long index, long asOf) {
        return new Result(ANY, content.hashCode(), index, asOf);
    }

    private static Follower after(long index) {
        return new Follower(index, closed -> {});
    }

    @Test
    void aSlowReaderGetsOnlyTheLatest() {
        Follower follower = after(Follower.FROM_CURRENT);
        follower.offer(result("a", 1, 1), null);
        follower.offer(result("c", 3, 3), null);
        follower.offer(result("b", 2, 2), null);

        assertThat(follower.next().join()).contains(result("c", 3, 3));
        assertThat(follower.next()).isNotDone();
    }

    @Test
    void aChangeThatWasUndoneBeforeItWasTakenIsNoNews() {
        Follower follower = after(5);
        follower.offer(result("a", 5, 6), null);
        follower.offer(result("b", 7, 7), null);
        follower.offer(result("a", 8, 8), null);

        assertThat(follower.next()).isNotDone();
    }

    @Test
    void aReaderFromAServerThatIsAheadIsNotAssumedToHoldThisServersAnswer() {
        Follower follower = after(12);
        follower.offer(result("a", 10, 10), null);
        CompletableFuture<Optional<Result>> next = follower.next();
        assertThat(next).isNotDone();

        follower.offer(result("a", 14, 14), null);

        assertThat(next.join()).contains(result("a", 14, 14));
    }

    @Test
    void whatIsPutBackComesAgainUnlessThereIsNewer() {
        Follower follower = after(Follower.FROM_CURRENT);
        follower.offer(result("a", 1, 1), null);
        follower.putBack(follower.next().join().orElseThrow());
        Result again = follower.next().join().orElseThrow();
        assertThat(again.index()).isEqualTo(1);

        follower.offer(result("b", 2, 2), null);
        follower.putBack(again);

        assertThat(follower.next().join()).contains(result("b", 2, 2));
    }

    @Test
    void closingEndsTheWait() {
        Follower follower = after(1);
        CompletableFuture<Optional<Result>> next = follower.next();

        follower.close();

        assertThat(next.join()).isEmpty();
    }

    @Test
    void aFailureIsToldOnceAndLaterResultsStillCome() {
        Follower follower = after(Follower.FROM_CURRENT);
        follower.offer(result("a", 1, 1), null);
        follower.next().join();
        follower.offer(null, new IllegalStateException("this data does not fit"));
        assertThat(follower.next()).isCompletedExceptionally();

        CompletableFuture<Optional<Result>> next = follower.next();
        assertThat(next).isNotDone();
        follower.offer(result("a", 2, 2), null);

        assertThat(next.join()).contains(result("a", 2, 2));
    }
}
