package muster.protocol.row;

/** The rows on which a read depends. */
public sealed interface Scope permits Row, Scope.Prefix {

    Table table();

    boolean covers(Row row);

    record Prefix(Table table, String prefix) implements Scope {
        @Override
        public boolean covers(Row row) {
            return row.table() == table && row.key().startsWith(prefix);
        }
    }
}
