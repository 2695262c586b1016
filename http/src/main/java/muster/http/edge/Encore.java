package muster.http.edge;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Repeats what it has just made, if it is asked for the same again. One write wakes thousands of readers in a row, and
 * their answer is then worded and encoded once. It holds one value, which any garbage collection may take.
 */
public final class Encore<K, V> {
    /** Answers carry the date and the leader's last contact, so they must not be repeated for long. */
    static final Duration FRESH = Duration.ofMillis(250);

    private static final long FRESH_NANOS = FRESH.toNanos();

    private record Made<K, V>(K key, V value, long at) {}

    private final Function<K, V> make;
    private final LongSupplier nanoTime;
    private volatile WeakReference<Made<K, V>> latest = new WeakReference<>(null);

    public Encore(Function<K, V> make) {
        this(make, System::nanoTime);
    }

    Encore(Function<K, V> make, LongSupplier nanoTime) {
        this.make = make;
        this.nanoTime = nanoTime;
    }

    public V of(K key) {
        long now = nanoTime.getAsLong();
        Made<K, V> made = latest.get();
        if (made == null || now - made.at() > FRESH_NANOS || !Objects.equals(made.key(), key)) {
            made = new Made<>(key, make.apply(key), now);
            latest = new WeakReference<>(made);
        }
        return made.value();
    }
}
