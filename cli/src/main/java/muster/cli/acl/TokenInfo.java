package muster.cli.acl;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import muster.cli.terminal.Table;
import muster.cli.terminal.Words;

/** A token as the API gives it. A list entry has no secret. */
record TokenInfo(
        String accessorId,
        String secretId,
        String name,
        String type,
        boolean global,
        String createTime,
        String expirationTime,
        long createIndex,
        long modifyIndex,
        List<String> policies,
        List<RoleLink> roles) {
    record RoleLink(String id, String name) {}

    boolean isExpired() {
        return !expirationTime.isEmpty()
                && !OffsetDateTime.parse(expirationTime).toInstant().isAfter(Instant.now());
    }

    String describe() {
        boolean management = type.equals("management");
        Table fields = Table.fields()
                .field("Accessor ID", accessorId)
                .field("Secret ID", secretId)
                .field("Name", name)
                .field("Type", type)
                .field("Global", global)
                .field("Create Time", Words.time(createTime))
                .field("Expiry Time", expirationTime.isEmpty() ? "" : Words.time(expirationTime))
                .field("Create Index", createIndex)
                .field("Modify Index", modifyIndex)
                .field("Policies", management ? "n/a" : "[" + String.join(" ", policies) + "]");
        return management
                ? fields.field("Roles", "n/a").toString()
                : fields + "\n\nRoles\n"
                        + Table.of(roles)
                                .column("ID", RoleLink::id)
                                .column("Name", RoleLink::name)
                                .or("<none>");
    }
}
