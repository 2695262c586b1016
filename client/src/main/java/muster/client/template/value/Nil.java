package muster.client.template.value;

/** The absence of a value. */
public enum Nil {
    NIL
}
