package muster.http.edge;

import java.util.List;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;

/** How many replies one port has sent, by the hundreds of their statuses. Refusals for overload count apart. */
public final class Traffic {
    private final ConcurrentMap<String, LongAdder> replies = new ConcurrentSkipListMap<>();

    public Traffic() {
        List.of("2xx", "4xx", "429", "5xx").forEach(kind -> replies.put(kind, new LongAdder()));
    }

    void count(int status) {
        replies.computeIfAbsent(status == 429 ? "429" : status / 100 + "xx", kind -> new LongAdder())
                .increment();
    }

    public void forEach(BiConsumer<String, Long> action) {
        replies.forEach((kind, count) -> action.accept(kind, count.sum()));
    }
}
