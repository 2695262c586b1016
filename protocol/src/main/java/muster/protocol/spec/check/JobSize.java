package muster.protocol.spec.check;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.BlockType;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.field.FieldPath;
import muster.protocol.spec.field.FieldType;
import muster.protocol.spec.service.Check;
import muster.protocol.spec.service.Service;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what a job grows to once its defaults are in place, before they are. Names and blocks that are handed down
 * are repeated for every heir, so a short file could otherwise become a very large job.
 */
public final class JobSize {
    public static final long MOST_BYTES = 32L << 20;

    private static final long VALUE_BYTES = 16;
    private static final int BLOCK_BYTES = 1 << 10;
    private static final int HEIR_BYTES = 4 << 10;
    private static final Set<Class<?>> HEIRS = Set.of(GroupSpec.class, TaskSpec.class, Service.class, Check.class);
    private static final Set<String> HANDED_DOWN =
            Set.of("update", "reschedule", "migrate", "restart", "vault", "secret");

    private JobSize() {}

    public static Optional<Problem> excess(Draft<JobSpec> job) {
        return bytes(job, 0) <= MOST_BYTES
                ? Optional.empty()
                : Optional.of(new Problem(
                        FieldPath.JOB,
                        "is too large: with its defaults it would take more than " + (MOST_BYTES >> 20)
                                + " MiB; split it into several jobs"));
    }

    // Doubles, since the products can exceed a long.
    private static double bytes(Draft<?> block, double inherited) {
        BlockType type = block.type();
        double own = 0;
        double passedOn = inherited;
        for (FieldType field : type.written()) {
            if (field.holdsBlocks() && HANDED_DOWN.contains(field.hcl())) {
                for (Draft<?> child : block.children(field)) {
                    passedOn += bytes(child, 0);
                }
            } else if (!field.holdsBlocks()) {
                own += valueBytes(block.value(field));
                passedOn += field.hcl().equals("name") || field.hcl().equals("id") ? valueBytes(block.value(field)) : 0;
            }
        }
        if (type.recordClass().equals(Service.class)) {
            long placeholders = block.as(Service.class)
                    .text(Service::name)
                    .chars()
                    .filter(c -> c == '$')
                    .count();
            passedOn = own + inherited * (1 + placeholders);
        }
        double total = own + (HEIRS.contains(type.recordClass()) ? HEIR_BYTES + passedOn : BLOCK_BYTES);
        for (FieldType field : type.nesting()) {
            for (Draft<?> child : block.children(field)) {
                total += bytes(child, passedOn);
            }
        }
        return total;
    }

    private static long valueBytes(@Nullable Object value) {
        if (value == null) {
            return VALUE_BYTES;
        }
        if (value instanceof ConfigValue.Items items) {
            return valueBytes(items.values());
        }
        if (value instanceof ConfigValue.Entries entries) {
            return valueBytes(entries.values());
        }
        if (value instanceof Map<?, ?> map) {
            return valueBytes(map.keySet()) + valueBytes(map.values());
        }
        if (value instanceof Collection<?> items) {
            return VALUE_BYTES + items.stream().mapToLong(JobSize::valueBytes).sum();
        }
        Object scalar = value instanceof ConfigValue config ? config.asText() : value;
        return VALUE_BYTES + (scalar instanceof String text ? text.length() : 0);
    }
}
