package muster.cli.variable;

import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import muster.cli.api.ApiFailure;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;

/** Named texts stored under one path. A list entry has no items. */
record VariableInfo(
        String namespace,
        String path,
        SortedMap<String, String> items,
        long createTime,
        long modifyTime,
        long modifyIndex,
        @Nullable Lock lock) {

    record Lock(String ttl) {}

    /** The slashes of a variable's path are those of its route. */
    static Route route(String path) {
        String[] segments = path.replaceAll("^/+|/+$", "").split("/", -1);
        if (Stream.of(segments).anyMatch(segment -> segment.matches("\\.{0,2}"))) {
            throw new CommandFailure("\"%s\" is not a variable's path, such as app/web/config".formatted(path));
        }
        return Route.of("var").then(segments);
    }

    /** A refused check-and-set answers with the whole variable, which must not spill into an error message. */
    static Reply checked(String path, Supplier<Reply> write) {
        try {
            return write.get();
        } catch (ApiFailure e) {
            if (e.isConflict()) {
                throw new CommandFailure(
                        "check-and-set failed: \"%s\" is locked, or is not at the expected index; 'muster var get' shows both"
                                .formatted(path),
                        e);
            }
            throw e;
        }
    }

    void describe(Report report) {
        report.line(Table.fields()
                .field("Namespace", namespace)
                .field("Path", path)
                .field("Create Time", Words.time(createTime))
                .field("Modify Time", Words.time(modifyTime))
                .field("Check Index", modifyIndex)
                .field("Lock", lock == null ? "none" : "held, with a TTL of " + lock.ttl()));
        report.section("Items", Table.fields(items));
    }
}
