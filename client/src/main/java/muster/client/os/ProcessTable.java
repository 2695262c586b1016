package muster.client.os;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The host's live processes at one moment. */
public final class ProcessTable {
    private static final int AGENT = (int) ProcessHandle.current().pid();

    /**
     * What marks the processes of one task: they descend from one of {@code leaders}, are in the session of one, or
     * have {@code marker} in their environment. The last finds a daemon that has left both its parent and its session.
     */
    public record Family(List<ProcessId> leaders, String marker) {}

    private final Map<Integer, ProcessStat> byPid = new HashMap<>();
    private final Map<Integer, List<ProcessStat>> byParent = new HashMap<>();
    private final Map<Integer, String> environments = new HashMap<>();

    private ProcessTable() {}

    public static ProcessTable scan() {
        ProcessTable table = new ProcessTable();
        for (String name : requireNonNullElse(new File("/proc").list(), new String[0])) {
            if (Character.isDigit(name.charAt(0))) {
                ProcessStat.of(Integer.parseInt(name))
                        .filter(stat -> !stat.ended())
                        .ifPresent(table::add);
            }
        }
        return table;
    }

    private void add(ProcessStat stat) {
        byPid.put(stat.pid(), stat);
        byParent.computeIfAbsent(stat.parent(), parent -> new ArrayList<>()).add(stat);
    }

    public Collection<ProcessStat> members(Family family) {
        Set<Integer> sessions = family.leaders().stream()
                .filter(this::stillOwnsItsNumber)
                .map(ProcessId::pid)
                .collect(Collectors.toSet());
        long born =
                family.leaders().stream().mapToLong(ProcessId::startTicks).min().orElse(0);
        Deque<ProcessStat> found = byPid.values().stream()
                .filter(stat -> stat.startTicks() >= born)
                .filter(stat -> sessions.contains(stat.session()) || isMarkedOrphan(stat, family.marker()))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Map<Integer, ProcessStat> members = new TreeMap<>();
        while (!found.isEmpty()) {
            ProcessStat member = found.remove();
            if (member.pid() != AGENT && members.put(member.pid(), member) == null) {
                found.addAll(byParent.getOrDefault(member.pid(), List.of()));
            }
        }
        return members.values();
    }

    private boolean stillOwnsItsNumber(ProcessId leader) {
        ProcessStat holder = byPid.get(leader.pid());
        return leader.boot().equals(ProcessId.THIS_BOOT)
                && (holder == null || holder.id().equals(leader));
    }

    /** An environment is slow to read, so not that of a process that is plainly someone else's. */
    private boolean isMarkedOrphan(ProcessStat stat, String marker) {
        ProcessStat parent = byPid.get(stat.parent());
        // As process 1 of a container, the agent itself inherits orphans.
        boolean accountedFor = AGENT != 1 && parent != null && (parent.pid() == AGENT || parent.parent() == AGENT);
        return !accountedFor
                && environments
                        .computeIfAbsent(
                                stat.pid(),
                                pid -> "\0"
                                        + SystemFiles.read("/proc/" + pid + "/environ")
                                                .orElse(""))
                        .contains("\0" + marker + "\0");
    }
}
