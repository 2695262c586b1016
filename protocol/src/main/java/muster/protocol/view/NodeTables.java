package muster.protocol.view;

import muster.protocol.job.JobVersion;
import muster.protocol.node.Node;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The node entities and the indexes of their allocations.
 *
 * @param byJob for each job's key, the node of each of its allocations
 * @param versionUsers for each version's key, how many allocations name it
 * @param retainedVersions the versions that their jobs have dropped and allocations still name
 * @param capacityIndex the latest entry that may have made room for blocked work
 */
public record NodeTables(
        PSortedMap<String, Node> entities,
        PSortedMap<String, AllocationRef> allocations,
        PSortedMap<String, PSortedMap<String, String>> byJob,
        PSortedMap<String, Integer> versionUsers,
        PSortedMap<String, JobVersion> retainedVersions,
        long capacityIndex) {
    static final NodeTables EMPTY =
            new NodeTables(TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), 0);
}
