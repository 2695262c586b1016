package muster.client.service;

import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.client.task.Work;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.spec.field.Field;

/** One check as {@code /v1/client/allocation/ID/checks} gives it. */
public record CheckResult(
        @Field(json = "ID") String id,
        String check,
        String group,
        String task,
        String service,
        String mode,
        String status,
        int statusCode,
        String output,
        long timestamp) {
    private static final Pattern HTTP_STATUS = Pattern.compile("HTTP \\S+ \\S+: ([0-9]{3})\\b");

    static CheckResult of(Work work, PlannedService service, JobCheck running) {
        LocalCheck check = running.latest();
        Instant ranAt = running.ranAt();
        Matcher code = HTTP_STATUS.matcher(check.output());
        String failing = ranAt == null && check.output().isEmpty() ? "pending" : "failure";
        return new CheckResult(
                check.id(),
                check.name(),
                work.allocation().name(),
                service.task(),
                service.service().name(),
                running.plan().written().onUpdate().equals("ignore") ? "readiness" : "healthiness",
                check.status() == CheckStatus.PASSING ? "success" : failing,
                check.type().equals("http") && code.lookingAt() ? Integer.parseInt(code.group(1)) : 0,
                check.output(),
                ranAt == null ? 0 : ranAt.getEpochSecond());
    }
}
