package muster.protocol.agent;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * A health check and how it stands.
 *
 * @param serviceId empty for a check of the whole node
 * @param type such as ttl, http or maintenance
 * @param described null if nothing is known of how it is carried out
 */
public record LocalCheck(
        String id,
        String name,
        String serviceId,
        String type,
        String notes,
        CheckStatus status,
        String output,
        @Nullable CheckProcedure described) {
    public static final LocalCheck BLANK = new LocalCheck("", "", "", "", "", CheckStatus.PASSING, "");

    public LocalCheck(
            String id, String name, String serviceId, String type, String notes, CheckStatus status, String output) {
        this(id, name, serviceId, type, notes, status, output, null);
    }

    public CheckProcedure procedure() {
        return requireNonNullElse(described, CheckProcedure.UNKNOWN);
    }

    public LocalCheck with(CheckStatus changed, String said) {
        return new LocalCheck(id, name, serviceId, type, notes, changed, said, described);
    }
}
