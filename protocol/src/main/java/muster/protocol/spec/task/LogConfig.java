package muster.protocol.spec.task;

import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;

public record LogConfig(
        @Field(or = "10") int maxFiles,

        @Field(hcl = "max_file_size", json = "MaxFileSizeMB", or = "10")
        int maxFileSizeMb,

        boolean disabled)
        implements Copyable<LogConfig> {}
