package muster.protocol.spec.task;

import java.time.Duration;
import java.util.List;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import org.jspecify.annotations.Nullable;

public record Template(
        @Field(json = "SourcePath") String source,
        @Field(json = "DestPath") String destination,
        @Field(json = "EmbeddedTmpl") String data,
        @Field(or = "restart") String changeMode,
        @Nullable ChangeScript changeScript,
        String changeSignal,
        boolean once,
        @Field(or = "5s") Duration splay,
        @Field(or = "0644") String perms,
        @Nullable Integer uid,
        @Nullable Integer gid,
        @Field(json = "LeftDelim", or = "{{") String leftDelimiter,
        @Field(json = "RightDelim", or = "}}") String rightDelimiter,
        @Field(json = "Envvars") boolean env,
        Duration vaultGrace,
        @Field(hcl = "wait", json = "Wait") @Nullable Wait quiescence,
        @Field(json = "ErrMissingKey") boolean errorOnMissingKey)
        implements Copyable<Template> {

    public record ChangeScript(
            String command,
            List<String> args,
            @Field(or = "5s") Duration timeout,
            boolean failOnError) {}

    public record Wait(@Nullable Duration min, @Nullable Duration max) {}
}
