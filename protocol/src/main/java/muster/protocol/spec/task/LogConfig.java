package muster.protocol.spec.task;

import muster.protocol.spec.field.Also;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import org.jspecify.annotations.Nullable;

@Also(LogConfig.Written.class)
public record LogConfig(
        @Field(or = "10") int maxFiles,

        @Field(hcl = "max_file_size", json = "MaxFileSizeMB", or = "10")
        int maxFileSizeMb,

        boolean disabled)
        implements Copyable<LogConfig> {

    /** The older opposite of {@code disabled}. */
    public record Written(@Nullable Boolean enabled) {}
}
