package muster.protocol.spec.field;

import java.io.Serializable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A record that can be copied with one component changed: {@code job.with(JobSpec::priority, 70)}. */
public interface Copyable<R extends Record & Copyable<R>> {

    /** A method reference to a component's accessor. Being serializable is what lets it tell its name. */
    @FunctionalInterface
    interface Accessor<R, V extends @Nullable Object> extends Serializable {
        V of(R record);
    }

    default <V extends @Nullable Object> R with(Accessor<R, V> component, V value) {
        return Copies.with(Copies.self(this), component, value);
    }

    default <V extends @Nullable Object> R edit(Accessor<R, V> component, UnaryOperator<V> change) {
        return with(component, change.apply(component.of(Copies.self(this))));
    }
}
