package muster.protocol.spec.field;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names a record whose components users may write in this block too. They are folded into other fields before the job
 * is stored. One with the name of a stored component takes that component's place until then.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Also {
    Class<?> value();
}
