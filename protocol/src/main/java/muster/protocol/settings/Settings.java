package muster.protocol.settings;

import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.row.Row;
import muster.protocol.row.Table;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** The state of the entity that holds what operators set for the whole region. */
public record Settings(SchedulerSettings scheduler, PSortedMap<String, NodePool> nodePools) {
    public static final Settings DEFAULT = new Settings(SchedulerSettings.DEFAULT, TreePMap.empty());
    public static final EntityId ENTITY = new EntityId(EntityKind.SETTINGS, "");
    public static final Row SCHEDULER_ROW = Table.SCHEDULER_SETTINGS.row("");
}
