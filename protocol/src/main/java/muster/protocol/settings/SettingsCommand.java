package muster.protocol.settings;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import muster.protocol.control.ServerInfo;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Refusal;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;

/** What can be asked of the region's settings. */
public sealed interface SettingsCommand extends Command<Settings> {

    @Override
    default Class<Settings> stateType() {
        return Settings.class;
    }

    @Override
    default EntityId entity() {
        return Settings.ENTITY;
    }

    @Variant(800)
    record ConfigureScheduler(
            SchedulerSettings scheduler, @Nullable Long expectedIndex) implements SettingsCommand {
        @Override
        public Decision<Settings> decide(@Nullable Settings state, Circumstances circumstances) {
            return circumstances.satisfies(Settings.SCHEDULER_ROW, expectedIndex)
                    ? Decision.emit(new SettingsEvent.SchedulerConfigured(scheduler))
                    : Decision.refuse(
                            Refusal.Code.CONFLICT, "the scheduler's configuration is not at index " + expectedIndex);
        }
    }

    /**
     * The caller checks that a pool to delete has no nodes or jobs.
     *
     * @param pool null to delete it
     */
    @Variant(801)
    record ChangeNodePool(String name, @Nullable NodePool pool) implements SettingsCommand {
        @Override
        public Decision<Settings> decide(@Nullable Settings state, Circumstances circumstances) {
            return Objects.equals(pool, state == null ? null : state.nodePools().get(name))
                    ? Decision.unchanged()
                    : Decision.emit(new SettingsEvent.NodePoolChanged(name, pool));
        }
    }

    /** Records another region's servers, or with none forgets it. */
    @Variant(840)
    record NoteRegion(String name, List<ServerInfo> servers) implements SettingsCommand {
        @Override
        public Decision<Settings> decide(@Nullable Settings state, Circumstances circumstances) {
            Map<String, List<ServerInfo>> known =
                    requireNonNullElse(state, Settings.DEFAULT).regions();
            if (known.getOrDefault(name, List.of()).equals(servers)) {
                return Decision.unchanged();
            }
            if (servers.size() > Settings.MOST_SERVERS_OF_A_REGION
                    || (known.size() >= Settings.MOST_REGIONS && !known.containsKey(name))) {
                return Decision.refuse(
                        Refusal.Code.TOO_LARGE,
                        "a federation is limited to %d other regions of %d servers each"
                                .formatted(Settings.MOST_REGIONS, Settings.MOST_SERVERS_OF_A_REGION));
            }
            return Decision.emit(new SettingsEvent.RegionChanged(name, servers));
        }
    }

    /**
     * The caller checks that a namespace to delete is empty.
     *
     * @param namespace null to delete it
     */
    @Variant(1320)
    record ChangeNamespace(String name, @Nullable Namespace namespace) implements SettingsCommand {
        @Override
        public Decision<Settings> decide(@Nullable Settings state, Circumstances circumstances) {
            return Objects.equals(
                            namespace, state == null ? null : state.namespaces().get(name))
                    ? Decision.unchanged()
                    : Decision.emit(new SettingsEvent.NamespaceChanged(name, namespace));
        }
    }
}
