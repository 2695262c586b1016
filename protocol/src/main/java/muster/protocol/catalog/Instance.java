package muster.protocol.catalog;

import java.util.Comparator;
import java.util.List;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;

/** One service on one node. */
public record Instance(ListedNode node, LocalService service) {

    /** The checks of the node, then those of the service. */
    public List<LocalCheck> checks() {
        return node.checks().values().stream()
                .filter(check ->
                        check.serviceId().isEmpty() || check.serviceId().equals(service.id()))
                .sorted(Comparator.comparing(LocalCheck::serviceId))
                .toList();
    }

    public CheckStatus status() {
        return checks().stream().map(LocalCheck::status).reduce(CheckStatus.PASSING, CheckStatus::orWorse);
    }

    /** Tags match in any case. */
    public boolean hasTags(List<String> wanted) {
        return wanted.stream().allMatch(tag -> service.tags().stream().anyMatch(tag::equalsIgnoreCase));
    }
}
