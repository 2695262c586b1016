package muster.http.port;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import muster.http.edge.ApiException;
import muster.http.edge.Lifetime;
import org.apache.pekko.http.javadsl.model.HttpEntity;
import org.apache.pekko.http.javadsl.model.RequestEntity;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.util.ByteString;

/** Reads requests' bodies into memory, within a limit for each and a budget for all. */
final class Bodies {
    static final int MOST_BYTES = 4 << 20;

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    static final long USUAL_BUDGET_BYTES = 64L << 20;
    /** Small bodies are outside the budget, so that callers with large ones cannot shut the others out. */
    private static final int FREE_BYTES = 16 << 10;

    private final Materializer materializer;
    private final long budgetBytes;
    private final AtomicLong held = new AtomicLong();

    /** A body counts until its request is answered, since it is in memory for that long. */
    Bodies(Materializer materializer, long budgetBytes) {
        this.budgetBytes = budgetBytes;
        this.materializer = materializer;
    }

    CompletionStage<ByteString> read(RequestEntity entity, Lifetime lifetime) {
        if (entity instanceof HttpEntity.Strict whole) {
            return CompletableFuture.completedFuture(whole.getData());
        }
        if (entity.getContentLengthOption().orElse(0) > MOST_BYTES) {
            throw tooLarge();
        }
        AtomicLong charged = new AtomicLong();
        CompletionStage<ByteString> body = entity.getDataBytes()
                .completionTimeout(PATIENCE)
                .fold(new ByteArrayOutputStream(), (soFar, chunk) -> append(soFar, chunk, charged))
                .map(whole -> ByteString.fromArrayUnsafe(whole.toByteArray()))
                .runWith(Sink.head(), materializer);
        return body.handle((bytes, failure) -> {
            lifetime.onEnd(() -> held.addAndGet(-charged.get()));
            if (failure != null) {
                throw explained(ApiException.causeOf(failure));
            }
            return bytes;
        });
    }

    private ByteArrayOutputStream append(ByteArrayOutputStream soFar, ByteString chunk, AtomicLong charged) {
        int size = soFar.size() + chunk.size();
        if (size > MOST_BYTES) {
            throw tooLarge();
        }
        if (size > FREE_BYTES) {
            charged.addAndGet(chunk.size());
            if (held.addAndGet(chunk.size()) > budgetBytes) {
                throw ApiException.overloaded("this server is receiving too many large bodies at once");
            }
        }
        soFar.writeBytes(chunk.toArrayUnsafe());
        return soFar;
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
