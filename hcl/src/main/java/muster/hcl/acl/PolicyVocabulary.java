package muster.hcl.acl;

import static muster.protocol.acl.Capability.ALLOC_EXEC;
import static muster.protocol.acl.Capability.ALLOC_LIFECYCLE;
import static muster.protocol.acl.Capability.CSI_LIST_VOLUME;
import static muster.protocol.acl.Capability.CSI_MOUNT_VOLUME;
import static muster.protocol.acl.Capability.CSI_READ_VOLUME;
import static muster.protocol.acl.Capability.CSI_WRITE_VOLUME;
import static muster.protocol.acl.Capability.DELETE;
import static muster.protocol.acl.Capability.DELETE_SERVICE_REGISTRATION;
import static muster.protocol.acl.Capability.DENY;
import static muster.protocol.acl.Capability.DESTROY;
import static muster.protocol.acl.Capability.DISPATCH_JOB;
import static muster.protocol.acl.Capability.HOST_VOLUME_CREATE;
import static muster.protocol.acl.Capability.HOST_VOLUME_READ;
import static muster.protocol.acl.Capability.KEYRING_DELETE;
import static muster.protocol.acl.Capability.LICENSE_READ;
import static muster.protocol.acl.Capability.LIST;
import static muster.protocol.acl.Capability.LIST_JOBS;
import static muster.protocol.acl.Capability.LIST_SCALING_POLICIES;
import static muster.protocol.acl.Capability.MOUNT_READONLY;
import static muster.protocol.acl.Capability.MOUNT_READWRITE;
import static muster.protocol.acl.Capability.PARSE_JOB;
import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.READ_FS;
import static muster.protocol.acl.Capability.READ_JOB;
import static muster.protocol.acl.Capability.READ_JOB_SCALING;
import static muster.protocol.acl.Capability.READ_LOGS;
import static muster.protocol.acl.Capability.READ_SCALING_POLICY;
import static muster.protocol.acl.Capability.SCALE_JOB;
import static muster.protocol.acl.Capability.SNAPSHOT_SAVE;
import static muster.protocol.acl.Capability.SUBMIT_JOB;
import static muster.protocol.acl.Capability.SUBMIT_RECOMMENDATION;
import static muster.protocol.acl.Capability.WRITE;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Realm;

/** The words that a policy may use in each realm, and the capabilities that they stand for. */
final class PolicyVocabulary {
    private static final List<Capability> NAMESPACE_READS = List.of(
            LIST_JOBS,
            PARSE_JOB,
            READ_JOB,
            CSI_LIST_VOLUME,
            CSI_READ_VOLUME,
            READ_JOB_SCALING,
            LIST_SCALING_POLICIES,
            READ_SCALING_POLICY,
            HOST_VOLUME_READ);
    private static final List<Capability> NAMESPACE_WRITES = List.of(
            SCALE_JOB,
            SUBMIT_JOB,
            DISPATCH_JOB,
            READ_LOGS,
            READ_FS,
            ALLOC_EXEC,
            ALLOC_LIFECYCLE,
            CSI_MOUNT_VOLUME,
            CSI_WRITE_VOLUME,
            SUBMIT_RECOMMENDATION,
            HOST_VOLUME_CREATE);
    private static final List<Capability> SCALING = List.of(
            LIST_SCALING_POLICIES, READ_SCALING_POLICY, READ_JOB_SCALING, READ_JOB, SCALE_JOB, SUBMIT_RECOMMENDATION);

    private PolicyVocabulary() {}

    /** What {@code policy = "..."} may say, and what each stands for. */
    static SortedMap<String, List<Capability>> shorthands(Realm realm) {
        SortedMap<String, List<Capability>> words = new TreeMap<>(
                switch (realm) {
                    case NAMESPACE ->
                        Map.of(
                                "read",
                                NAMESPACE_READS,
                                "write",
                                Stream.concat(NAMESPACE_READS.stream(), NAMESPACE_WRITES.stream())
                                        .toList(),
                                "scale",
                                SCALING);
                    case NODE_POOL -> Map.of("read", List.of(READ), "write", List.of(READ, WRITE, DELETE));
                    case HOST_VOLUME ->
                        Map.of("read", List.of(MOUNT_READONLY), "write", List.of(MOUNT_READONLY, MOUNT_READWRITE));
                    // A snapshot or a key is worth a management token, so no shorthand gives those capabilities.
                    case OPERATOR ->
                        Map.of("read", List.of(READ, LICENSE_READ), "write", List.of(READ, WRITE, LICENSE_READ));
                    case PLUGIN -> Map.of("list", List.of(LIST), "read", List.of(LIST, READ));
                    case KEY -> Map.of("list", List.of(READ), "read", List.of(READ), "write", List.of(READ, WRITE));
                    default -> Map.of("read", List.of(READ), "write", List.of(READ, WRITE));
                });
        words.put("deny", List.of(DENY));
        return words;
    }

    /** What {@code capabilities = [...]} may list. Empty for a realm that has only shorthands. */
    static SortedMap<String, List<Capability>> capabilities(Realm realm) {
        Set<Capability> known = switch (realm) {
            case NAMESPACE -> EnumSet.range(LIST_JOBS, DELETE_SERVICE_REGISTRATION);
            case VARIABLES -> EnumSet.of(READ, WRITE, LIST, DESTROY);
            case NODE_POOL -> EnumSet.of(READ, WRITE, DELETE);
            case HOST_VOLUME -> EnumSet.of(MOUNT_READONLY, MOUNT_READWRITE);
            case OPERATOR -> EnumSet.range(SNAPSHOT_SAVE, KEYRING_DELETE);
            default -> Set.of();
        };
        SortedMap<String, List<Capability>> words = new TreeMap<>();
        for (Capability capability : known) {
            words.put(capability.label(), withImplied(realm, capability));
            words.put(DENY.label(), List.of(DENY));
        }
        return words;
    }

    private static List<Capability> withImplied(Realm realm, Capability capability) {
        if (realm == Realm.VARIABLES && capability == READ) {
            return List.of(READ, LIST);
        }
        return capability == MOUNT_READWRITE ? List.of(MOUNT_READONLY, MOUNT_READWRITE) : List.of(capability);
    }
}
