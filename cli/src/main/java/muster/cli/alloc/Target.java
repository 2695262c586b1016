package muster.cli.alloc;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import muster.cli.api.Api;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.model.AllocationInfo;
import muster.cli.model.JobInfo;
import muster.cli.terminal.CommandFailure;

/** The allocation that a command is about, and the API in its namespace. */
record Target(String id, Api api, AllocationInfo allocation) {
    /** @param ofJob whether the word names a job, which stands for its newest running allocation */
    static Target find(Api api, String word, boolean ofJob) {
        return ofJob ? newestOf(Lookup.job(api, word), "") : read(Lookup.byUuid(api, "allocation", word));
    }

    /** Of any group, if its name is empty. A job that only launches others stands for its latest launch. */
    static Target newestOf(Lookup.Found job, String group) {
        List<AllocationInfo> all = allocationsOf(job.api(), job.id());
        if (all.isEmpty()) {
            all = JobInfo.launchesOf(job).stream()
                    .max(Comparator.comparingLong(JobInfo::submitTime))
                    .map(latest -> allocationsOf(job.api(), latest.id()))
                    .orElse(all);
        }
        AllocationInfo newest = all.stream()
                .filter(each -> group.isEmpty() || each.taskGroup().equals(group))
                .max(Comparator.comparing(
                                (AllocationInfo each) -> each.clientStatus().equals("running"))
                        .thenComparingLong(AllocationInfo::createTime))
                .orElseThrow(() -> new CommandFailure("job \"%s\" has no allocations%s"
                        .formatted(job.id(), group.isEmpty() ? "" : " of group \"" + group + "\"")));
        return read(new Lookup.Found(newest.id(), job.api(), Route.of("allocation", newest.id())));
    }

    private static List<AllocationInfo> allocationsOf(Api api, String job) {
        return api.get(Route.of("job", job, "allocations")).asList(AllocationInfo.class);
    }

    private static Target read(Lookup.Found found) {
        return new Target(
                found.id(), found.api(), found.api().get(found.route()).as(AllocationInfo.class));
    }

    /** One of the routes that the allocation's node answers. */
    Route onNode(String verb) {
        return Route.of("client", "allocation", id, verb);
    }

    Route files(String verb) {
        return Route.of("client", "fs", verb, id);
    }

    /** The task of this name. The only task needs no naming. */
    String task(String named) {
        Set<String> tasks = allocation.taskNames();
        if (named.isEmpty() && tasks.size() == 1) {
            return tasks.iterator().next();
        }
        if (!tasks.contains(named)) {
            throw new CommandFailure("name one of the allocation's tasks: " + String.join(", ", tasks));
        }
        return named;
    }
}
