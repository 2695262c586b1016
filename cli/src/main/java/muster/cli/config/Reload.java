package muster.cli.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What re-reading the configuration comes to: a difference, of which only a part can be applied to a running agent.
 *
 * @param running the configuration with that part applied
 */
public record Reload(Configuration running, List<String> applied, List<String> needingRestart) {
    private static final Set<Key<?>> LIVE = Set.of(
            Keys.LOG_LEVEL,
            Keys.LOG_JSON,
            Keys.ENABLE_DEBUG,
            Keys.TLS_CA,
            Keys.TLS_CERT,
            Keys.TLS_KEY,
            Keys.CONNECTIONS_PER_CLIENT,
            Keys.PARKED,
            Keys.TRACKED_VERSIONS,
            Keys.MAX_SOURCE_SIZE,
            Keys.SERVERS,
            Keys.RETRY_JOIN,
            Keys.META,
            Keys.WATCHES,
            Keys.SERVICE,
            Keys.SERVICES,
            Keys.CHECK,
            Keys.CHECKS,
            Keys.SCRIPT_CHECKS,
            Keys.STOP_TASKS_ON_EXIT);

    public static Reload between(Configuration running, Configuration wanted) {
        List<String> applied = new ArrayList<>();
        List<String> needingRestart = new ArrayList<>();
        Configuration next = running;
        for (Key<?> key : wanted.differencesFrom(running)) {
            if (LIVE.contains(key)) {
                applied.add(key.path());
                next = next.taking(key, wanted);
            } else {
                needingRestart.add(key.path());
            }
        }
        return new Reload(next, List.copyOf(applied), List.copyOf(needingRestart));
    }
}
