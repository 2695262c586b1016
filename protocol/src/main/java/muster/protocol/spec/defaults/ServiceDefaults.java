package muster.protocol.spec.defaults;

import java.time.Duration;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.service.Check;
import muster.protocol.spec.service.CheckRestart;
import muster.protocol.spec.service.Service;
import org.jspecify.annotations.Nullable;

/** What a service takes from the names around it, and its checks from it. */
final class ServiceDefaults {
    private ServiceDefaults() {}

    static void apply(Draft<Service> service, String defaultName) {
        service.fill(Service::name, defaultName);
        service.fill(Service::onUpdate, "require_healthy");
        Draft<Service.Weights> weights = service.block(Service::weights);
        if (weights != null) {
            weights.set(Service.Weights::passing, Math.max(1, weights.get(Service.Weights::passing, 1)));
            weights.set(Service.Weights::warning, Math.max(1, weights.get(Service.Weights::warning, 1)));
        }
        for (Draft<Check> check : service.blocks(Service::checks)) {
            check.fill(Check::onUpdate, service.text(Service::onUpdate));
            check.setBlock(
                    Check::checkRestart,
                    checkRestart(service.block(Service::checkRestart), check.block(Check::checkRestart)));
        }
    }

    /** What only the stored job shows: names with their placeholders filled, and settings moved to the checks. */
    static void settle(Draft<Service> service, String job, String group, String task) {
        String name = service.text(Service::name)
                .replace("${JOB}", job)
                .replace("${TASKGROUP}", group)
                .replace("${TASK}", task.isEmpty() ? "group" : task)
                .replace("${BASE}", job + "-" + group + "-" + (task.isEmpty() ? "group" : task));
        service.set(Service::name, name).setBlock(Service::checkRestart, null);
        service.fill(Service::taskName, task);
        for (Draft<Check> check : service.blocks(Service::checks)) {
            check.fill(Check::name, "service: \"" + name + "\" check");
            check.fill(Check::taskName, service.text(Service::taskName));
        }
    }

    private static @Nullable Draft<CheckRestart> checkRestart(
            @Nullable Draft<CheckRestart> ofService, @Nullable Draft<CheckRestart> ofCheck) {
        // Go clients cannot leave out these two fields, so a zero does not override.
        if (ofCheck != null && ofCheck.get(CheckRestart::limit, 0) == 0) {
            ofCheck.set(CheckRestart::limit, null);
        }
        if (ofCheck != null && !ofCheck.get(CheckRestart::ignoreWarnings, false)) {
            ofCheck.set(CheckRestart::ignoreWarnings, null);
        }
        Draft<CheckRestart> merged = Draft.layered(ofService, ofCheck);
        if (merged != null) {
            merged.fill(CheckRestart::grace, Duration.ofSeconds(1));
        }
        return merged;
    }
}
