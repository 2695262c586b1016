package muster.protocol.spec.check;

import java.time.Duration;
import java.util.List;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobType;
import muster.protocol.spec.policy.Disconnect;
import muster.protocol.spec.policy.MigrateStrategy;
import muster.protocol.spec.policy.ReschedulePolicy;
import muster.protocol.spec.policy.RestartPolicy;
import muster.protocol.spec.policy.Scaling;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.protocol.text.Durations;

/** The rules for a group's restart, reschedule, update, migrate, disconnect and scaling blocks. */
final class PolicyRules {
    private static final Duration SHORTEST_RESTART_INTERVAL = Duration.ofSeconds(5);
    private static final Duration SHORTEST_RESCHEDULE_INTERVAL = Duration.ofSeconds(15);
    private static final Duration SHORTEST_RESCHEDULE_DELAY = Duration.ofSeconds(5);

    private PolicyRules() {}

    static void policies(Place<GroupSpec> at, JobType type) {
        GroupSpec group = at.value();
        String notHere = "is not allowed in a " + type.text() + " job";
        at.block(GroupSpec::restartPolicy, PolicyRules::restart);
        at.block(GroupSpec::disconnect, disconnect -> disconnect(disconnect, type));
        if (type.runsOnEveryNode()) {
            at.require(group.reschedulePolicy() == null, GroupSpec::reschedulePolicy, notHere);
        } else {
            at.block(GroupSpec::reschedulePolicy, PolicyRules::reschedule);
        }
        at.require(group.update() == null || !type.runsToCompletion(), GroupSpec::update, notHere);
        at.block(GroupSpec::update, update -> update(update, group, type));
        at.require(group.migrate() == null || type == JobType.SERVICE, GroupSpec::migrate, notHere);
        at.block(GroupSpec::migrate, PolicyRules::migrate);
        at.block(GroupSpec::scaling, scaling -> scaling(scaling, group.count()));
    }

    static void restart(Place<RestartPolicy> at) {
        RestartPolicy policy = at.value();
        at.atLeast(RestartPolicy::attempts, 0);
        at.notShorter(RestartPolicy::interval, SHORTEST_RESTART_INTERVAL);
        at.notShorter(RestartPolicy::delay, Duration.ZERO);
        at.require(
                policy.attempts() != 0 || policy.mode() == RestartPolicy.Mode.FAIL,
                RestartPolicy::mode,
                "must be \"fail\" when attempts is 0");
        if (policy.attempts() > 0 && policy.delay().compareTo(policy.interval().dividedBy(policy.attempts())) > 0) {
            at.error("%d attempts with a delay of %s do not fit in an interval of %s"
                    .formatted(
                            policy.attempts(), Durations.format(policy.delay()), Durations.format(policy.interval())));
        }
    }

    private static void reschedule(Place<ReschedulePolicy> at) {
        ReschedulePolicy policy = at.value();
        if (!policy.enabled()) {
            return;
        }
        at.notShorter(ReschedulePolicy::delay, SHORTEST_RESCHEDULE_DELAY);
        if (policy.delayFunction() != ReschedulePolicy.DelayFunction.CONSTANT) {
            at.notShorter(ReschedulePolicy::maxDelay, policy.delay());
        }
        if (policy.unlimited()) {
            at.require(
                    policy.attempts() <= 0,
                    ReschedulePolicy::attempts,
                    "limits nothing unless unlimited = false is set too");
            return;
        }
        at.notShorter(ReschedulePolicy::interval, SHORTEST_RESCHEDULE_INTERVAL);
        if (policy.delay().compareTo(SHORTEST_RESCHEDULE_DELAY) >= 0 && !attemptsFit(policy)) {
            at.error("%d attempts with %s delays from %s do not fit in an interval of %s"
                    .formatted(
                            policy.attempts(),
                            policy.delayFunction().text(),
                            Durations.format(policy.delay()),
                            Durations.format(policy.interval())));
        }
    }

    /** Accepts what Nomad does: of the delays that are still growing, only the last counts. */
    private static boolean attemptsFit(ReschedulePolicy policy) {
        if (policy.delayFunction() == ReschedulePolicy.DelayFunction.CONSTANT) {
            return policy.delay().compareTo(policy.interval().dividedBy(policy.attempts())) <= 0;
        }
        Duration previous = Duration.ZERO;
        Duration delay = policy.delay();
        for (int left = policy.attempts() - 1; left > 0; left--) {
            Duration next =
                    delay.plus(policy.delayFunction() == ReschedulePolicy.DelayFunction.EXPONENTIAL ? delay : previous);
            if (next.compareTo(policy.maxDelay()) > 0) {
                return policy.maxDelay()
                                .compareTo(policy.interval().minus(delay).dividedBy(left))
                        <= 0;
            }
            previous = delay;
            delay = next;
        }
        return delay.compareTo(policy.interval()) <= 0;
    }

    private static void update(Place<UpdateStrategy> at, GroupSpec group, JobType type) {
        UpdateStrategy update = at.value();
        at.atLeast(UpdateStrategy::maxParallel, 0);
        at.between(UpdateStrategy::canary, 0, JobValidator.MOST_ALLOCATIONS);
        at.require(
                update.canary() > 0 || !update.autoPromote(),
                UpdateStrategy::autoPromote,
                "needs a canary count above 0");
        at.positive(UpdateStrategy::stagger);
        at.notShorter(UpdateStrategy::minHealthyTime, Duration.ZERO);
        at.notShorter(UpdateStrategy::progressDeadline, Duration.ZERO);
        at.shorterThan(UpdateStrategy::minHealthyTime, UpdateStrategy::healthyDeadline);
        if (!update.progressDeadline().isZero()) {
            at.shorterThan(UpdateStrategy::healthyDeadline, UpdateStrategy::progressDeadline);
        }
        if (type == JobType.SYSTEM) {
            at.require(
                    update.canary() <= 100,
                    UpdateStrategy::canary,
                    "is a percentage of nodes in a system job, so at most 100");
        } else if (group.count() > 1 && update.maxParallel() > group.count()) {
            at.warn(
                    UpdateStrategy::maxParallel,
                    "exceeds the count of " + group.count() + ", so an update replaces every allocation at once");
        }
    }

    private static void migrate(Place<MigrateStrategy> at) {
        at.atLeast(MigrateStrategy::maxParallel, 0);
        at.require(
                at.value().healthCheck() != UpdateStrategy.HealthCheck.MANUAL,
                MigrateStrategy::healthCheck,
                "must be \"checks\" or \"task_states\"");
        at.notShorter(MigrateStrategy::minHealthyTime, Duration.ZERO);
        at.notShorter(MigrateStrategy::healthyDeadline, at.value().minHealthyTime());
    }

    private static void disconnect(Place<Disconnect> at, JobType type) {
        at.notShorter(Disconnect::lostAfter, Duration.ZERO);
        at.notShorter(Disconnect::stopOnClientAfter, Duration.ZERO);
        if (at.isSet(Disconnect::stopOnClientAfter)) {
            at.require(
                    !at.isSet(Disconnect::lostAfter),
                    Disconnect::stopOnClientAfter,
                    "cannot be set together with lost_after");
            at.require(!type.runsOnEveryNode(), Disconnect::stopOnClientAfter, "is only for service and batch jobs");
        }
    }

    private static void scaling(Place<Scaling> at, int count) {
        Scaling scaling = at.value();
        at.oneOf(Scaling::type, List.of("horizontal"));
        at.atLeast(Scaling::min, 0);
        at.atLeast(Scaling::max, scaling.min());
        if (scaling.min() <= scaling.max() && (count < scaling.min() || count > scaling.max())) {
            at.error("the group's count of %d is not from %d to %d".formatted(count, scaling.min(), scaling.max()));
        }
    }
}
