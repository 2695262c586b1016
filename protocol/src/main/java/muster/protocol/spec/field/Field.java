package muster.protocol.spec.field;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What a component's name and type leave unsaid about a field of a job. Without it, {@code killTimeout} is
 * {@code kill_timeout} in job files and {@code KillTimeout} in JSON, and a record or a list of records is a block.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Field {
    /** As {@link #hcl} or {@link #json}: the field has no place in that format. */
    String NONE = "-";

    /** As {@link #or}: a block that is left out is filled with its own defaults. */
    String EMPTY_BLOCK = "{}";

    String hcl() default "";

    String json() default "";

    /** The default, written as in a job file. */
    String or() default "";

    /** The label of the enclosing block sets this field. */
    boolean label() default false;

    /** Left out, the field is null in a parsed job and takes its default or zero only when the job is stored. */
    boolean unset() default false;

    /** A job file must set this field. */
    boolean required() default false;

    /** What a diff calls each block of a list, if not the block's type in a job file. */
    String diff() default "";
}
