package muster.cli.model;

import java.util.SortedMap;

/** How many allocations of each group are in each state. */
public record SummaryInfo(SortedMap<String, Counts> summary) {
    public record Counts(int queued, int starting, int running, int failed, int complete, int lost, int unknown) {}
}
