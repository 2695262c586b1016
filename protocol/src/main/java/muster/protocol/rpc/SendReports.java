package muster.protocol.rpc;

import java.util.SortedMap;
import muster.protocol.allocation.ClientReport;

/** The latest report of each allocation that changed. It is sent until it is answered, so it may arrive twice. */
public record SendReports(SortedMap<String, ClientReport> reports) {
    /** The reports are in the journal. */
    public record Answer() {}
}
