package muster.protocol.job;

import java.util.SortedMap;
import muster.protocol.schema.Sensitive;

/** The text from which a version was parsed. Nomad calls it a submission. */
public record JobSource(
        String text,
        String format,
        @Sensitive SortedMap<String, String> variableFlags,
        @Sensitive String variables) {}
