package muster.protocol.spec.placement;

import java.util.List;
import muster.protocol.spec.field.Field;
import org.jspecify.annotations.Nullable;

public record VolumeRequest(
        @Field(label = true) String name,
        String type,
        String source,
        boolean readOnly,
        boolean sticky,
        String accessMode,
        String attachmentMode,
        @Nullable MountOptions mountOptions,
        boolean perAlloc) {

    public record MountOptions(@Field(json = "FSType") String fsType, List<String> mountFlags) {}
}
