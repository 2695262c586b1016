package muster.protocol.spec.check;

import java.time.Duration;
import java.util.List;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.task.WorkloadIdentity;

final class IdentityRules {
    /** A token's times are whole seconds, and it is renewed half way through. */
    private static final Duration SHORTEST_TTL = Duration.ofSeconds(2);

    private IdentityRules() {}

    static void task(Place<TaskSpec> at) {
        at.block(TaskSpec::identity, IdentityRules::identity);
        at.each(TaskSpec::identities, IdentityRules::identity);
        at.distinct(TaskSpec::identities, at.value().identities().stream().map(WorkloadIdentity::name));
    }

    private static void identity(Place<WorkloadIdentity> at) {
        WorkloadIdentity identity = at.value();
        at.require(
                identity.name().matches("[\\w-]{0,128}"),
                WorkloadIdentity::name,
                "must be up to 128 letters, digits, dashes and underscores");
        at.require(!identity.audience().contains(""), WorkloadIdentity::audience, "must not hold an empty audience");
        at.require(identity.file() || identity.filepath().isEmpty(), WorkloadIdentity::filepath, "needs file = true");
        at.require(
                !List.of(identity.filepath().split("/", -1)).contains("..")
                        && identity.filepath().indexOf(0) < 0,
                WorkloadIdentity::filepath,
                "must be a path inside the task's directory");
        at.require(
                identity.serviceName().isEmpty(),
                WorkloadIdentity::serviceName,
                "is only for the identity of a service");
        renewal(at);
        if (!identity.isDefault() && identity.audience().isEmpty()) {
            at.warn(WorkloadIdentity::audience, "is not set, so whoever is shown this token can pass it on to others");
        }
    }

    private static void renewal(Place<WorkloadIdentity> at) {
        WorkloadIdentity identity = at.value();
        if (!identity.changeMode().isEmpty()) {
            at.oneOf(WorkloadIdentity::changeMode, List.of("noop", "restart", "signal"));
        }
        if (identity.changeMode().equals("signal")) {
            at.required(WorkloadIdentity::changeSignal);
            TaskRules.signal(at, WorkloadIdentity::changeSignal);
        } else {
            at.require(
                    identity.changeSignal().isEmpty(),
                    WorkloadIdentity::changeSignal,
                    "needs change_mode = \"signal\"");
        }
        if (identity.ttl().isZero()) {
            return;
        }
        at.notShorter(WorkloadIdentity::ttl, SHORTEST_TTL);
        at.require(
                !identity.isDefault(),
                WorkloadIdentity::ttl,
                "is only for an identity with a name: the default one lasts as long as its allocation");
        if (identity.env() && !identity.changeMode().equals("restart")) {
            at.warn(
                    WorkloadIdentity::env,
                    "keeps the first token after it has expired, unless change_mode is \"restart\"");
        }
    }
}
