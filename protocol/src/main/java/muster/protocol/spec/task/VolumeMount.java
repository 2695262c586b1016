package muster.protocol.spec.task;

import muster.protocol.spec.field.Field;

public record VolumeMount(
        @Field(unset = true) String volume,
        @Field(unset = true) String destination,
        boolean readOnly,
        @Field(or = "private") String propagationMode,
        @Field(json = "SELinuxLabel") String selinuxLabel) {}
