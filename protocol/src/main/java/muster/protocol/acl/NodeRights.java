package muster.protocol.acl;

import static muster.protocol.acl.Capability.ALLOC_EXEC;
import static muster.protocol.acl.Capability.ALLOC_LIFECYCLE;
import static muster.protocol.acl.Capability.ALLOC_NODE_EXEC;
import static muster.protocol.acl.Capability.GC_ALLOCATION;
import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.READ_FS;
import static muster.protocol.acl.Capability.READ_JOB;
import static muster.protocol.acl.Capability.READ_LOGS;
import static muster.protocol.acl.Capability.SUBMIT_JOB;
import static muster.protocol.acl.Capability.WRITE;

import java.util.List;
import muster.protocol.spec.GroupSpec;

/** What the routes under {@code /v1/client/} need. A server that relays one and a client that is asked both judge by this. */
public final class NodeRights {
    private static final String UNCONFINED_DRIVER = "raw_exec";

    private NodeRights() {}

    /** For an operation on an allocation's files or tasks. One that is not known takes a management token. */
    public static boolean onAllocation(Permissions may, String namespace, String operation) {
        List<Capability> sufficient = switch (operation) {
            case "logs" -> List.of(READ_LOGS, READ_FS);
            case "ls", "stat", "cat", "readat", "stream" -> List.of(READ_FS);
            case "stats", "checks" -> List.of(READ_JOB);
            case "restart", "signal" -> List.of(ALLOC_LIFECYCLE);
            case "gc" -> List.of(SUBMIT_JOB, GC_ALLOCATION);
            case "exec" -> List.of(ALLOC_EXEC);
            default -> List.of();
        };
        return may.isManagement() || sufficient.stream().anyMatch(each -> may.inNamespace(namespace, each));
    }

    /**
     * For running a command in a task. One that shares the host's files gives away the host, so it takes more.
     *
     * @param task if the group has none of this name, the right to enter each of its tasks is needed
     */
    public static boolean toExec(Permissions may, String namespace, GroupSpec group, String task) {
        boolean named = group.tasks().stream().anyMatch(each -> each.name().equals(task));
        boolean onHost = group.tasks().stream()
                .anyMatch(each ->
                        (!named || each.name().equals(task)) && each.driver().equals(UNCONFINED_DRIVER));
        return may.inNamespace(namespace, ALLOC_EXEC) && (!onHost || may.inNamespace(namespace, ALLOC_NODE_EXEC));
    }

    /** For an operation on the node itself. */
    public static boolean onNode(Permissions may, String method, String operation) {
        return may.allows(Realm.NODE, method.equals("GET") && !operation.equals("gc") ? READ : WRITE);
    }
}
