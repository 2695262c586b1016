package muster.hcl.value;

/** Builds a string, and fails before it outgrows the limit on values. */
public final class BoundedText {
    private final StringBuilder text = new StringBuilder();

    public BoundedText append(CharSequence more) {
        Sizes.checked((long) text.length() + more.length());
        text.append(more);
        return this;
    }

    public BoundedText append(char more) {
        Sizes.checked(text.length() + 1L);
        text.append(more);
        return this;
    }

    public Value toValue() {
        return Value.of(text.toString());
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
