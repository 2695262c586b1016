package muster.http.rpc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import muster.http.acl.Callers;
import muster.http.consul.ConsulWatches;
import muster.http.consul.Vantage;
import muster.http.edge.ApiException;
import muster.http.edge.Request;
import muster.http.nomad.Writes;
import muster.http.query.Query;
import muster.http.watch.WatchRights;
import muster.protocol.agent.AwaitResults;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.agent.DeclareWatches.Progress;
import muster.protocol.control.Consistency;
import muster.protocol.control.ControlPlane;
import muster.protocol.row.Ranges;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import muster.protocol.watch.Watch;
import muster.protocol.watch.WatchCommand;
import muster.protocol.watch.WatchDefinition;
import muster.protocol.watch.WatchTarget;

/** Keeps a watch entity for each watch in an agent's configuration, and gives the agent their results. */
record AgentWatches(ControlPlane control, NewsPoll news, Callers callers, AgentCheck check) {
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

    /** Reads through the leader first, so that a server that has fallen behind sends the agent to another. */
    CompletionStage<AwaitResults.Answer> await(Request request, AwaitResults poll) {
        request.parkUncounted();
        return request.resuming(control.read(Consistency.DEFAULT)).thenCompose(state -> {
            check.requireActsAs(request, poll.agent());
            return request.resuming(news.await(request, permitted(poll, state), poll.maxWait()))
                    .thenCompose(woken -> {
                        // A token may have lost its rights during the wait.
                        ClusterState now = control.view();
                        List<String> denied = poll.interests().stream()
                                .filter(interest -> !permits(interest, now))
                                .map(AwaitResults.Interest::hash)
                                .toList();
                        return news.gather(permitted(poll, now), NewsPoll.Asked::isOlderThan)
                                .thenApply(results -> new AwaitResults.Answer(
                                        results.stream()
                                                .map(AgentWatches::result)
                                                .toList(),
                                        denied));
                    });
        });
    }

    private List<NewsPoll.Asked<String>> permitted(AwaitResults poll, ClusterState state) {
        return poll.interests().stream()
                .filter(interest -> permits(interest, state))
                .map(interest -> ask(poll.agent(), interest, state))
                .toList();
    }

    private boolean permits(AwaitResults.Interest interest, ClusterState state) {
        return WatchRights.reads(callers.permissions(interest.token(), state), interest.target());
    }

    private NewsPoll.Asked<String> ask(String agent, AwaitResults.Interest interest, ClusterState state) {
        if (!(interest.target() instanceof WatchTarget.Discovery target)) {
            throw ApiException.badRequest("an agent can watch only Consul's types");
        }
        Query query = ConsulWatches.queryOf(
                target,
                new Vantage(agent, control.status().self().datacenter()),
                callers.permissions(interest.token(), state));
        return NewsPoll.Asked.in(state, interest.hash(), query, interest.seenIndex(), interest.fingerprint());
    }

    private static AwaitResults.Result result(NewsPoll.News<String> news) {
        return new AwaitResults.Result(news.subject(), news.index(), news.fingerprint(), news.body());
    }
}
