package muster.protocol.row;

/** Names one thing that has a create and a modify index. */
public record Row(Table table, String key) implements Scope {
    @Override
    public boolean covers(Row row) {
        return equals(row);
    }
}
