package muster.persistence.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import muster.persistence.log.Log;
import muster.persistence.log.Position;
import muster.persistence.log.StoredBatch;
import muster.protocol.schema.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogCursorTest {
    private static final int PARTITION = 256;

    /** Pages as Cassandra gives them, which stop at a partition's end and pass over a hole. */
    private static Log logOf(List<Long> stored) {
        return (Log) Proxy.newProxyInstance(
                Log.class.getClassLoader(), new Class<?>[] {Log.class}, (log, method, arguments) -> {
                    long from = (long) arguments[0];
                    return CompletableFuture.completedFuture(stored.stream()
                            .filter(sequence -> sequence >= from && sequence / PARTITION == from / PARTITION)
                            .limit(Log.MOST_A_READ)
                            .map(sequence -> new StoredBatch(
                                    new Position(sequence, sequence, Instant.EPOCH, Bytes.EMPTY),
                                    1,
                                    Bytes.EMPTY,
                                    Bytes.EMPTY))
                            .toList());
                });
    }

    @ParameterizedTest
    @CsvSource({"1, 700, 0", "5, 511, 0", "1, 700, 100", "32, 63, 0", "9, 8, 0"})
    void everyBatchComesOnceAndInOrder(long from, long last, long hole) {
        List<Long> stored = LongStream.rangeClosed(from, last)
                .filter(each -> each != hole)
                .boxed()
                .toList();

        assertThat(new LogCursor(logOf(stored), from))
                .toIterable()
                .map(StoredBatch::sequence)
                .containsExactlyElementsOf(stored);
    }
}
