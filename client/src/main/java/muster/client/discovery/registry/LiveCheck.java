package muster.client.discovery.registry;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import muster.client.discovery.check.Monitor;
import muster.client.discovery.check.Probe;
import muster.client.discovery.check.Test;
import muster.client.discovery.check.Verdict;
import muster.client.discovery.definition.Author;
import muster.client.discovery.definition.CheckDefinition;
import muster.client.discovery.run.Agenda;
import muster.client.task.Loop;
import muster.protocol.agent.CheckProcedure;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import org.jspecify.annotations.Nullable;

/** One check of the {@link Registry}, with its monitor and its timers. The registry's lock guards it. */
final class LiveCheck {
    private static final int DEEPEST_ALIAS = 4;

    /** Called on other threads, with no lock held. */
    interface Listener {
        void found(LiveCheck check, Verdict verdict);

        void stayedCritical(LiveCheck check);

        void deadlineReached(LiveCheck check, long report);
    }

    final CheckDefinition definition;
    Author author;

    private final Agenda agenda;
    private final Listener listener;
    private final @Nullable Monitor monitor;
    private Verdict verdict;
    private long reports;
    private Loop.Timer expiry = Loop.Timer.NONE;
    private Loop.Timer reaping = Loop.Timer.NONE;

    LiveCheck(CheckDefinition definition, Author author, Verdict verdict, Agenda agenda, Listener listener) {
        this.definition = definition;
        this.author = author;
        this.verdict = verdict;
        this.agenda = agenda;
        this.listener = listener;
        monitor = definition.probe() instanceof Test test
                ? new Monitor(agenda, test, definition.cadence(), found -> listener.found(this, found))
                : null;
    }

    void start() {
        if (monitor != null) {
            monitor.start();
        }
        awaitReport();
        planReaping();
    }

    void stop() {
        if (monitor != null) {
            monitor.stop();
        }
        expiry.cancel();
        reaping.cancel();
    }

    Verdict verdict() {
        return verdict;
    }

    /** Returns whether the status changed. */
    boolean take(Verdict next) {
        boolean changed = next.status() != verdict.status();
        int limit = definition.cadence().outputLimit();
        verdict = next.output().length() > limit
                ? new Verdict(next.status(), next.output().substring(0, limit))
                : next;
        if (changed) {
            planReaping();
        }
        return changed;
    }

    /** Brings the aliases among the checks up to date. One may stand for a service that has another, to a small depth. */
    static void followAliases(Collection<LiveCheck> checks, Set<String> services) {
        boolean moved = true;
        for (int depth = 0; moved && depth < DEEPEST_ALIAS; depth++) {
            moved = false;
            for (LiveCheck check : checks) {
                if (check.definition.probe() instanceof Probe.Alias alias) {
                    moved |= check.take(alias.judge(
                            services.contains(alias.serviceId()),
                            checks.stream()
                                    .filter(other -> !other.equals(check))
                                    .map(LiveCheck::describe)
                                    .toList()));
                }
            }
        }
    }

    /** Gives a TTL check its whole time again. */
    void awaitReport() {
        if (definition.probe() instanceof Probe.Ttl ttl) {
            expiry.cancel();
            long report = ++reports;
            expiry = agenda.after(ttl.ttl(), () -> listener.deadlineReached(this, report));
        }
    }

    boolean isLatest(long report) {
        return report == reports;
    }

    private void planReaping() {
        reaping.cancel();
        if (verdict.status() == CheckStatus.CRITICAL
                && !definition.deregisterAfter().isZero()
                && !definition.serviceId().isEmpty()) {
            // Consul's floor. Clients ask for less and count on it to cover a slow start.
            Duration wait = Collections.max(List.of(definition.deregisterAfter(), Duration.ofMinutes(1)));
            reaping = agenda.after(wait, () -> listener.stayedCritical(this));
        }
    }

    LocalCheck describe() {
        return new LocalCheck(
                definition.id(),
                definition.name(),
                definition.serviceId(),
                definition.probe().type(),
                definition.notes(),
                verdict.status(),
                verdict.output(),
                monitor == null
                        ? null
                        : CheckProcedure.timed(
                                definition.cadence().interval(),
                                definition.cadence().timeout()));
    }
}
