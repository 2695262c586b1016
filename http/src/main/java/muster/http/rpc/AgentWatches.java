package muster.http.rpc;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import muster.http.acl.Callers;
import muster.http.consul.ConsulWatches;
import muster.http.consul.Vantage;
import muster.http.edge.ApiException;
import muster.http.edge.Request;
import muster.http.edge.Timers;
import muster.http.nomad.Writes;
import muster.http.query.Follower;
import muster.http.query.Queries;
import muster.http.query.Query;
import muster.http.query.Result;
import muster.http.watch.WatchRights;
import muster.protocol.agent.AwaitResults;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.agent.DeclareWatches.Progress;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.row.Ranges;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;
import muster.protocol.watch.Watch;
import muster.protocol.watch.WatchCommand;
import muster.protocol.watch.WatchDefinition;
import muster.protocol.watch.WatchTarget;

/** Keeps a watch entity for each watch in an agent's configuration, and gives the agent their results. */
record AgentWatches(ControlPlane control, Queries queries, Timers timers, Callers callers, AgentCheck check) {
    /** Results beyond this wait for the next call, which comes at once. */
    private static final int MOST_ANSWER_BYTES = 4 << 20;

    /** Commands in flight for one agent, so that thousands of watches do not crowd out other writes. */
    private static final int MOST_AT_ONCE = 128;

    CompletionStage<DeclareWatches.Answer> declare(Request request, DeclareWatches declared) {
        return request.resuming(control.read(Consistency.DEFAULT))
                .thenCompose(state -> {
                    check.requireActsAs(request, declared.agent());
                    return submit(request, definitions(state, declared));
                })
                .thenCompose(defined -> submit(request, cursors(control.view(), declared)))
                .thenApply(recorded -> stored(control.view(), declared));
    }

    private static List<WatchCommand> definitions(ClusterState state, DeclareWatches declared) {
        Map<String, WatchTarget> wanted = new TreeMap<>();
        declared.watches()
                .forEach(watch -> wanted.put(DeclareWatches.nameOf(declared.agent(), watch.hash()), watch.target()));
        List<WatchCommand> commands = new ArrayList<>();
        for (String name : Ranges.startingWith(state.watches(), DeclareWatches.nameOf(declared.agent(), ""))
                .keySet()) {
            if (wanted.remove(name) == null && DeclareWatches.agentOf(name).equals(Optional.of(declared.agent()))) {
                commands.add(new WatchCommand.Delete(name));
            }
        }
        wanted.forEach(
                (name, target) -> commands.add(new WatchCommand.Define(name, new WatchDefinition(target, null))));
        return commands;
    }

    private static List<WatchCommand> cursors(ClusterState state, DeclareWatches declared) {
        List<WatchCommand> commands = new ArrayList<>();
        for (DeclareWatches.Declared watch : declared.watches()) {
            String name = DeclareWatches.nameOf(declared.agent(), watch.hash());
            Watch stored = state.watches().get(name);
            Progress progress = watch.progress();
            // A cursor beyond the end is from a journal that is gone.
            if (stored == null || progress == null || progress.deliveredIndex() > state.index()) {
                continue;
            }
            long definedAt = state.stamp(Table.WATCH.row(name)).modifyIndex();
            if (progress.deliveredIndex() > stored.deliveredIndex()
                    && !progress.lastError().isEmpty()) {
                // A failure does not move the cursor, so the success before it is recorded first.
                commands.add(new WatchCommand.RecordDelivery(name, definedAt, progress.deliveredIndex(), ""));
            }
            if (progress.deliveredIndex() > stored.deliveredIndex()
                    || !progress.lastError().equals(stored.lastError())) {
                commands.add(new WatchCommand.RecordDelivery(
                        name, definedAt, progress.deliveredIndex(), progress.lastError()));
            }
        }
        return commands;
    }

    private CompletableFuture<Void> submit(Request request, List<WatchCommand> commands) {
        int count = Math.min(commands.size(), MOST_AT_ONCE);
        CompletableFuture<Void> first = CompletableFuture.allOf(commands.subList(0, count).stream()
                .map(command -> request.resuming(control.submit(command, AgentProtocol.AGENT))
                        .thenApply(Writes::accepted))
                .toArray(CompletableFuture<?>[]::new));
        return count == commands.size()
                ? first
                : first.thenCompose(done -> submit(request, commands.subList(count, commands.size())));
    }

    private static DeclareWatches.Answer stored(ClusterState state, DeclareWatches declared) {
        SortedMap<String, Progress> stored = new TreeMap<>();
        for (DeclareWatches.Declared each : declared.watches()) {
            Watch watch = state.watches().get(DeclareWatches.nameOf(declared.agent(), each.hash()));
            if (watch != null) {
                stored.put(each.hash(), new Progress(watch.deliveredIndex(), watch.lastError()));
            }
        }
        return new DeclareWatches.Answer(stored);
    }

    private record Asked(AwaitResults.Interest interest, Query query, long after) {}

    /** Reads through the leader first, so that a server that has fallen behind sends the agent to another. */
    CompletionStage<AwaitResults.Answer> await(Request request, AwaitResults poll) {
        request.parkUncounted();
        return request.resuming(control.read(Consistency.DEFAULT)).thenCompose(state -> {
            check.requireActsAs(request, poll.agent());
            return request.resuming(anyNews(request, permitted(poll, state), ClientProtocol.bounded(poll.maxWait())))
                    .thenCompose(woken -> {
                        // A token may have lost its rights during the wait.
                        ClusterState now = control.view();
                        List<String> denied = poll.interests().stream()
                                .filter(interest -> !permits(interest, now))
                                .map(AwaitResults.Interest::hash)
                                .toList();
                        return gather(permitted(poll, now))
                                .thenApply(results -> new AwaitResults.Answer(results, denied));
                    });
        });
    }

    private List<Asked> permitted(AwaitResults poll, ClusterState state) {
        return poll.interests().stream()
                .filter(interest -> permits(interest, state))
                .map(interest -> ask(poll.agent(), interest, state))
                .toList();
    }

    private boolean permits(AwaitResults.Interest interest, ClusterState state) {
        return WatchRights.reads(callers.permissions(interest.token(), state), interest.target());
    }

    private Asked ask(String agent, AwaitResults.Interest interest, ClusterState state) {
        if (!(interest.target() instanceof WatchTarget.Discovery target)) {
            throw ApiException.badRequest("an agent can watch only Consul's types");
        }
        return new Asked(
                interest,
                ConsulWatches.queryOf(
                        target,
                        new Vantage(agent, control.status().self().datacenter()),
                        callers.permissions(interest.token(), state)),
                interest.seenIndex() > state.index() ? 0 : interest.seenIndex());
    }

    private CompletableFuture<Boolean> anyNews(Request request, List<Asked> asked, Duration wait) {
        CompletableFuture<Boolean> woken = new CompletableFuture<>();
        request.onEnd(timers.after(wait, () -> woken.complete(false)));
        for (Asked one : asked) {
            Follower follower = queries.subscriptions().follow(one.query(), one.after());
            request.onEnd(follower::close);
            var unused = follower.next().whenComplete((news, failure) -> woken.complete(true));
        }
        return woken;
    }

    private CompletableFuture<List<AwaitResults.Result>> gather(List<Asked> asked) {
        List<CompletableFuture<Result>> reads =
                asked.stream().map(one -> queries.results().read(one.query())).toList();
        return CompletableFuture.allOf(reads.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> {
                    // The longest unserved first, so that busy watches with large results cannot starve the rest.
                    List<Integer> order = IntStream.range(0, asked.size())
                            .boxed()
                            .sorted(Comparator.comparingLong(at -> asked.get(at).after()))
                            .toList();
                    List<AwaitResults.Result> results = new ArrayList<>();
                    long bytes = 0;
                    for (int at : order) {
                        Result result = reads.get(at).join();
                        if (result.index() > asked.get(at).after() && bytes < MOST_ANSWER_BYTES) {
                            AwaitResults.Result news = news(asked.get(at), result);
                            bytes += news.body() == null ? 0 : news.body().size();
                            results.add(news);
                        }
                    }
                    return results;
                });
    }

    private static AwaitResults.Result news(Asked asked, Result result) {
        boolean known = Objects.equals(asked.interest().fingerprint(), result.fingerprint());
        return new AwaitResults.Result(
                asked.interest().hash(),
                result.index(),
                result.fingerprint(),
                known ? null : Bytes.copyOf(result.answer().json().bytes().toArrayUnsafe()));
    }
}
