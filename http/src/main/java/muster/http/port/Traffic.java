package muster.http.port;

import java.util.List;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;

/** How many replies one port has sent, by the hundreds of their statuses. Refusals for overload count apart. */
public final class Traffic {
    private final ConcurrentMap<String, LongAdder> replies = new ConcurrentSkipListMap<>();
    private final LongAdder successes = counterOf("2xx");

    public Traffic() {
        List.of("4xx", "429", "5xx").forEach(this::counterOf);
    }

    void count(int status) {
        (status / 100 == 2 ? successes : counterOf(status == 429 ? "429" : status / 100 + "xx")).increment();
    }

    private LongAdder counterOf(String kind) {
        return replies.computeIfAbsent(kind, absent -> new LongAdder());
    }

    public void forEach(BiConsumer<String, Long> action) {
        replies.forEach((kind, count) -> action.accept(kind, count.sum()));
    }
}
