package muster.http.consul.kv;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.http.consul.Conventions;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.protocol.kv.KvOperation;
import muster.protocol.kv.KvOperation.Verb;
import muster.protocol.kv.Transaction;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;

/** A transaction's operations and results in Consul's JSON. */
final class TransactionJson {
    private TransactionJson() {}

    static List<KvOperation> read(List<Fields> written) {
        List<KvOperation> operations =
                written.stream().map(TransactionJson::operation).toList();
        KvRoutes.requireFits(
                "the sum of the transaction's values",
                operations.stream()
                        .mapToLong(operation -> operation.value().size())
                        .sum());
        return operations;
    }

    private static KvOperation operation(Fields wrapper) {

        Fields fields = wrapper.objectOrEmpty("KV");
        fields.allowOnly("Verb", "Key", "Value", "Flags", "Index", "Session", "Namespace", "Partition");
        Conventions.requireDefaultTenancy(fields);
        Verb verb = verb(fields);
        boolean needsSession = verb == Verb.LOCK || verb == Verb.UNLOCK || verb == Verb.CHECK_SESSION;
        return new KvOperation(
                verb,
                KvRoutes.checked(
                        fields.nameOf("Key"), verb.takesPrefix() ? fields.text("Key") : fields.requiredText("Key")),
                value(fields),
                unsigned(fields, "Flags"),
                unsigned(fields, "Index"),
                needsSession ? SessionRoutes.checkedId(fields.nameOf("Session"), fields.text("Session")) : "");
    }

    private static Verb verb(Fields fields) {
        String label = fields.requiredText("Verb");
        return Stream.of(Verb.values())
                .filter(verb -> verb.label().equals(label))
                .findFirst()
                .orElseThrow(() -> fields.invalid(
                        "Verb",
                        "one of " + Stream.of(Verb.values()).map(Verb::label).collect(Collectors.joining(", "))));
    }

    private static Bytes value(Fields fields) {
        try {
            // Some encoders break base64 into lines.
            return Bytes.fromBase64(fields.text("Value").replace("\r", "").replace("\n", ""));
        } catch (IllegalArgumentException e) {
            throw fields.invalid("Value", "base64");
        }
    }

    private static long unsigned(Fields fields, String name) {
        JsonNode value = fields.get(name);
        if (value == null) {
            return 0;
        }
        if (!value.isIntegralNumber()
                || value.bigIntegerValue().signum() < 0
                || value.bigIntegerValue().bitLength() > Long.SIZE) {
            throw fields.invalid(name, "a whole number that is not negative and fits 64 bits");
        }
        return value.longValue();
    }

    /** What the transaction wrote is at {@code index}, and all else is as it is in {@code met}. */
    static ObjectNode results(Transaction transaction, ClusterState met, long index) {
        ObjectNode json = Json.object().set("Results", Json.array(transaction.findings(), finding -> {
            Stamp stamp = met.stamp(Table.KEY.row(finding.entry().key()));
            return Json.object()
                    .set(
                            "KV",
                            KvJson.entry(
                                    finding.entry(),
                                    finding.verb().returnsValues(),
                                    finding.created() ? index : stamp.createIndex(),
                                    finding.written() ? index : stamp.modifyIndex()));
        }));
        return json.putNull("Errors");
    }
}
