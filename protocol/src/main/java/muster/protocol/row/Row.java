package muster.protocol.row;

/** Names one thing that has a create and a modify index. */
public record Row(Table table, String key) implements Scope {

    /** A key of several parts, which sorts by them in turn. Only the last may contain a NUL. */
    public static String compound(String... parts) {
        return String.join("\0", parts);
    }

    @Override
    public boolean covers(Row row) {
        return equals(row);
    }
}
