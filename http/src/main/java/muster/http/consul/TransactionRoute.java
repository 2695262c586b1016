package muster.http.consul;

import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.http.consul.catalog.CatalogTransactions;
import muster.http.consul.kv.KvTransactions;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.kv.Transaction;

/** {@code PUT /v1/txn}. A write is atomic within one entity, so a transaction is on keys, or on one node of the catalog. */
record TransactionRoute(KvTransactions keys, CatalogTransactions catalog) {
    Route route() {
        return Conventions.put("/v1/txn", this::transact).needs(TransactionRoute::mayTransact);
    }

    private static boolean mayTransact(Rule.Inquiry ask) {
        Permissions may = ask.may();
        if (may.isManagement()) {
            return true;
        }
        if (Stream.of(Realm.KEY, Realm.NODE, Realm.SERVICE)
                .noneMatch(realm -> may.allowsSome(realm, Capability.READ))) {
            return false;
        }
        List<Fields> operations = operationsIn(ask.request());
        return isOnCatalog(operations)
                ? CatalogTransactions.permit(may, operations, ask.state())
                : KvTransactions.permit(may, operations);
    }

    private CompletionStage<Reply> transact(Request request) {
        List<Fields> operations = operationsIn(request);
        return isOnCatalog(operations) ? catalog.transact(request, operations) : keys.transact(request, operations);
    }

    private static boolean isOnCatalog(List<Fields> operations) {
        return operations.stream().anyMatch(CatalogTransactions::takes);
    }

    private static List<Fields> operationsIn(Request request) {
        List<Fields> operations = Fields.listOf(Json.parse(request.body()));
        if (operations.size() > Transaction.MOST_OPERATIONS) {
            throw new ApiException(
                    413,
                    "Transaction contains too many operations (%d > %d)"
                            .formatted(operations.size(), Transaction.MOST_OPERATIONS));
        }
        for (Fields operation : operations) {
            operation.allowOnly("KV", "Node", "Service", "Check", "Session");
            if (operation.get("Session") != null) {
                throw Conventions.unsupported("Session operations in a transaction");
            }
        }

        if (isOnCatalog(operations) && operations.stream().anyMatch(operation -> operation.get("KV") != null)) {
            throw Conventions.unsupported(
                    "KV operations together with Node, Service or Check operations in one transaction");
        }
        return operations;
    }
}
