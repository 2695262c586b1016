package muster.http.edge;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.pekko.http.javadsl.model.HttpEntity;
import org.apache.pekko.http.javadsl.model.RequestEntity;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.util.ByteString;

/** Reads requests' bodies into memory, within a limit for each and a budget for all. */
final class Bodies {
    static final int MOST_BYTES = 4 << 20;

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final long BUDGET_BYTES = 64L << 20;
    /** Small bodies are outside the budget, so that callers with large ones cannot shut the others out. */
    private static final int FREE_BYTES = 16 << 10;

    private final Materializer materializer;
    private final AtomicLong held = new AtomicLong();

    Bodies(Materializer materializer) {
        this.materializer = materializer;
    }

    CompletionStage<ByteString> read(RequestEntity entity, Lifetime lifetime) {
        if (entity instanceof HttpEntity.Strict whole) {
            return CompletableFuture.completedFuture(whole.getData());
        }
        if (entity.getContentLengthOption().orElse(0) > MOST_BYTES) {
            throw tooLarge();
        }
        return entity.getDataBytes()
                .completionTimeout(PATIENCE)
                .fold(ByteString.emptyByteString(), (soFar, chunk) -> append(soFar, chunk, lifetime))
                .runWith(Sink.head(), materializer)
                .exceptionally(failure -> {
                    throw explained(ApiException.causeOf(failure));
                });
    }

    private ByteString append(ByteString soFar, ByteString chunk, Lifetime lifetime) {
        int size = soFar.size() + chunk.size();
        if (size > MOST_BYTES) {
            throw tooLarge();
        }
        if (size > FREE_BYTES) {
            int charge = chunk.size();
            long total = held.addAndGet(charge);
            lifetime.onEnd(() -> held.addAndGet(-charge));
            if (total > BUDGET_BYTES) {
                throw ApiException.overloaded("this server is receiving too many large bodies at once");
            }
        }
        return soFar.concat(chunk);
    }

    private static ApiException explained(Throwable failure) {
        if (failure instanceof ApiException refusal) {
            return refusal;
        }
        return failure instanceof TimeoutException
                ? new ApiException(408, "the body did not arrive within %d s".formatted(PATIENCE.toSeconds()))
                : ApiException.badRequest("the body was cut short or is malformed");
    }

    private static ApiException tooLarge() {
        return new ApiException(413, "the body is larger than the limit of %d MiB".formatted(MOST_BYTES >> 20));
    }
}
