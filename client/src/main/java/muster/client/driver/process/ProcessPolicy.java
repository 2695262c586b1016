package muster.client.driver.process;

import java.io.IOException;
import java.util.List;
import muster.client.os.UnixUser;

/**
 * Whom a driver's tasks may not run as.
 *
 * @param deniedUsers names; other names of the same account are denied too
 */
public record ProcessPolicy(List<String> deniedUsers, List<Range> deniedUids, List<Range> deniedGids) {
    public static final ProcessPolicy OPEN = new ProcessPolicy(List.of(), List.of(), List.of());

    public record Range(long first, long last) {
        boolean holds(int id) {
            return Integer.toUnsignedLong(id) >= first && Integer.toUnsignedLong(id) <= last;
        }
    }

    /** The account of this name, if the policy and the agent's own rights let a task run as it. */
    public UnixUser account(String name) throws IOException {
        UnixUser user = UnixUser.named(name);
        if (!user.isAgent() && !UnixUser.agentIsRoot()) {
            throw new IOException("user = \"" + name + "\" needs a client that runs as root");
        }
        if (deniedUsers.stream()
                .flatMap(denied -> UnixUser.find(denied).stream())
                .anyMatch(denied -> denied.uid() == user.uid())) {
            throw new IOException("user = \"" + name + "\" is denied by the client's user.denylist");
        }
        checkIds(user.uid(), user.groups());
        return user;
    }

    public void checkIds(int uid, List<Integer> groups) throws IOException {
        if (deniedUids.stream().anyMatch(range -> range.holds(uid))) {
            throw new IOException("running as uid " + uid + " is denied by the client's denied_host_uids");
        }
        for (int gid : groups) {
            if (deniedGids.stream().anyMatch(range -> range.holds(gid))) {
                throw new IOException("running with gid " + gid + " is denied by the client's denied_host_gids");
            }
        }
    }
}
