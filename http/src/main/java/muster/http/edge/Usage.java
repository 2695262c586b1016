package muster.http.edge;

import static java.util.Objects.requireNonNull;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.protocol.journal.Origin;

/** Who holds blocking queries and streams now, and whose requests have cost the most lately. All ports share one. */
public final class Usage {
    public static final Duration PERIOD = Duration.ofMinutes(1);
    public static final String OTHERS = "(others)";

    /** In one period. Further callers count together, by route. */
    static final int MOST_ACCOUNTS = 4096;

    /** Someone who asks, by the name under which the journal would record them, and from where. */
    public record Source(String caller, String address) {}

    /** What one source holds open, and how much of that on each route. */
    public record Holding(Source source, long queries, long streams, SortedMap<String, Long> routes) {
        public long total() {
            return queries + streams;
        }
    }

    /**
     * What one source's requests on one route came to.
     *
     * @param refused how many of them were answered 429
     * @param seconds from each one's arrival until it was answered or began to wait for a change
     * @param share the mean of its parts of all requests, seconds and bytes, since a flood may be heavy in any of them
     */
    public record Cost(
            Source source, String route, long requests, long refused, double seconds, long bytes, double share) {}

    private record Key(String caller, InetAddress address, String method, String pattern) {}

    private static final class Account {
        final LongAdder requests = new LongAdder();
        final LongAdder refused = new LongAdder();
        final LongAdder nanos = new LongAdder();
        final LongAdder bytes = new LongAdder();

        void add(Account other) {
            requests.add(other.requests.sum());
            refused.add(other.refused.sum());
            nanos.add(other.nanos.sum());
            bytes.add(other.bytes.sum());
        }
    }

    private record Periods(long began, Map<Key, Account> current, Map<Key, Account> previous) {}

    private final LongSupplier nanoTime;
    private final AtomicReference<Periods> periods;
    private final Set<Tab> held = ConcurrentHashMap.newKeySet();

    public Usage(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        periods = new AtomicReference<>(new Periods(nanoTime.getAsLong(), new ConcurrentHashMap<>(), Map.of()));
    }

    /** One request's entry. Until it is told otherwise, the request is anonymous and has found no route. */
    public final class Tab {
        private final InetAddress address;
        private volatile String caller = Origin.ANONYMOUS.actor();
        private volatile String method = "";
        private volatile String pattern = "(no route)";
        private volatile long began = nanoTime.getAsLong();
        private volatile boolean charged;
        private volatile boolean streaming;

        private Tab(InetAddress address) {
            this.address = address;
        }

        public void routed(String asked, String route) {
            method = asked;
            pattern = route;
        }

        /** The time that a body took to arrive is the network's. */
        public void arrived() {
            began = nanoTime.getAsLong();
        }

        void admitted(String actor) {
            caller = actor;
        }

        /** The request begins to wait, or is answered. Only the first of these counts. */
        void charge() {
            if (!charged) {
                charged = true;
                long now = nanoTime.getAsLong();
                Account account = account(now);
                account.requests.increment();
                account.nanos.add(now - began);
            }
        }

        /** Returns what ends the holding. */
        Runnable hold() {
            held.add(this);
            return () -> held.remove(this);
        }

        public void answered(int status, boolean asStream) {
            charge();
            streaming = asStream;
            if (status == 429) {
                account(nanoTime.getAsLong()).refused.increment();
            }
        }

        public void sent(int bytes) {
            account(nanoTime.getAsLong()).bytes.add(bytes);
        }

        private Account account(long now) {
            Map<Key, Account> accounts = periodsAt(now).current();
            Key key = new Key(caller, address, method, pattern);
            Account known = accounts.get(key);
            return known != null
                    ? known
                    : accounts.computeIfAbsent(
                            accounts.size() < MOST_ACCOUNTS
                                    ? key
                                    : new Key(OTHERS, InetAddress.getLoopbackAddress(), method, pattern),
                            absent -> new Account());
        }

        /** For the log. It has no part of the address that was asked for, which could hold a secret. */
        @Override
        public String toString() {
            return "%s by %s at %s".formatted(routeOf(method, pattern), caller, address.getHostAddress());
        }
    }

    public Tab open(InetAddress address) {
        return new Tab(address);
    }

    private Periods periodsAt(long now) {
        long length = PERIOD.toNanos();
        Periods known = requireNonNull(periods.get());
        return now - known.began() < length
                ? known
                : periods.updateAndGet(old -> now - old.began() < length
                        ? old
                        : new Periods(
                                now,
                                new ConcurrentHashMap<>(),
                                now - old.began() < 2 * length ? old.current() : Map.of()));
    }

    private static String routeOf(String method, String pattern) {
        return (method + " " + pattern).strip();
    }

    /** Those who hold the most come first. */
    public List<Holding> holdings() {
        return held.stream()
                .collect(Collectors.groupingBy(tab -> new Source(tab.caller, tab.address.getHostAddress())))
                .entrySet()
                .stream()
                .map(each -> holding(each.getKey(), each.getValue()))
                .sorted(Comparator.comparingLong(Holding::total).reversed())
                .toList();
    }

    private static Holding holding(Source source, List<Tab> tabs) {
        long streams = tabs.stream().filter(tab -> tab.streaming).count();
        SortedMap<String, Long> routes = new TreeMap<>();
        tabs.forEach(tab -> routes.merge(routeOf(tab.method, tab.pattern), 1L, Long::sum));
        return new Holding(source, tabs.size() - streams, streams, routes);
    }

    /** Those of this {@link #PERIOD} and the one before, the largest share first. */
    public List<Cost> costs() {
        Periods lately = periodsAt(nanoTime.getAsLong());
        Map<Key, Account> both = new HashMap<>();
        Stream.of(lately.previous(), lately.current())
                .forEach(period -> period.forEach((key, account) ->
                        both.computeIfAbsent(key, absent -> new Account()).add(account)));
        Account all = new Account();
        both.values().forEach(all::add);
        return both.entrySet().stream()
                .map(each -> cost(each.getKey(), each.getValue(), all))
                .sorted(Comparator.comparingDouble(Cost::share).reversed())
                .toList();
    }

    private static Cost cost(Key key, Account own, Account all) {
        return new Cost(
                new Source(
                        key.caller(),
                        key.caller().equals(OTHERS) ? "" : key.address().getHostAddress()),
                routeOf(key.method(), key.pattern()),
                own.requests.sum(),
                own.refused.sum(),
                own.nanos.sum() / 1e9,
                own.bytes.sum(),
                (part(own.requests, all.requests) + part(own.nanos, all.nanos) + part(own.bytes, all.bytes)) / 3);
    }

    private static double part(LongAdder own, LongAdder all) {
        return (double) own.sum() / Math.max(1, all.sum());
    }
}
