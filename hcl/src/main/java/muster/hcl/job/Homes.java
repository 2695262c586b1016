package muster.hcl.job;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import muster.hcl.source.Diagnostic;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.field.BlockType;
import muster.protocol.spec.field.FieldType;
import org.jspecify.annotations.Nullable;

/** Knows which blocks take which names, to help with a setting that is written in the wrong place. */
final class Homes {
    private static final int MOST_OFFERED = 3;
    private static final Map<String, Set<String>> BLOCKS_BY_NAME = survey();

    private Homes() {}

    static @Nullable String cure(String name) {
        Set<String> blocks = BLOCKS_BY_NAME.get(name);
        return blocks == null
                ? null
                : "It belongs in "
                        + blocks.stream()
                                .limit(MOST_OFFERED)
                                .map(Diagnostic::quote)
                                .collect(Collectors.joining(" or ")) + ".";
    }

    /** Breadth first, so that the outermost and most familiar blocks come first. */
    private static Map<String, Set<String>> survey() {
        Map<String, Set<String>> homes = new HashMap<>();
        Queue<Map.Entry<String, BlockType>> pending =
                new ArrayDeque<>(List.of(Map.entry("job", BlockType.of(JobSpec.class))));
        while (!pending.isEmpty()) {
            Map.Entry<String, BlockType> block = pending.remove();
            for (FieldType field : block.getValue().written()) {
                if (field.inHcl() && !field.isLabel()) {
                    homes.computeIfAbsent(field.hcl(), name -> new LinkedHashSet<>())
                            .add(block.getKey());
                    if (field.holdsBlocks() && !field.hcl().equals("connect")) {
                        pending.add(Map.entry(field.hcl(), field.block()));
                    }
                }
            }
        }
        return homes;
    }
}
