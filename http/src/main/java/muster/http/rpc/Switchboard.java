package muster.http.rpc;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Timers;
import muster.protocol.entity.Ids;
import muster.protocol.node.Node;
import muster.protocol.rpc.AwaitCalls;
import muster.protocol.rpc.ClientApi;
import muster.protocol.rpc.Rpc;
import muster.protocol.rpc.WebSocketHandshake;
import org.apache.pekko.http.javadsl.model.ContentType;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Carries calls to nodes over connections that the nodes opened. A node polls for calls and posts each answer back, and
 * that body is piped to the caller, so a slow caller slows the node's reading and nothing piles up here.
 */
public final class Switchboard {
    private static final Duration PICK_UP_PATIENCE = Duration.ofSeconds(5);
    /** Restarting a task waits for it to end. */
    private static final Duration ANSWER_PATIENCE = Duration.ofSeconds(60);

    private static final int MOST_CALLS_A_POLL = 32;

    private final Timers timers;
    private final Map<String, Line> lines = new HashMap<>();
    private final Map<String, Pending> unanswered = new ConcurrentHashMap<>();

    /** One node's polls that wait for calls, or calls that wait for a poll. */
    private static final class Line {
        final Deque<Poll> polls = new ArrayDeque<>();
        final Map<String, AwaitCalls.Numbered> calls = new LinkedHashMap<>();
    }

    private record Poll(CompletableFuture<List<AwaitCalls.Numbered>> answer) {}

    private record Pending(String nodeId, Request caller, CompletableFuture<Reply> reply) {}

    public Switchboard(Timers timers) {
        this.timers = timers;
    }

    CompletionStage<Reply> call(Node node, ClientApi.Call call, Request caller) {
        caller.park();
        String id = Ids.random();
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        unanswered.put(id, new Pending(node.id(), caller, reply));
        change(node.id(), line -> line.calls.put(id, new AwaitCalls.Numbered(id, call)));
        String name = node.info().name();
        caller.onEnd(timers.after(PICK_UP_PATIENCE, () -> {
            if (withdraw(node.id(), id)) {
                reply.completeExceptionally(
                        new ApiException(503, "node %s is not connected to this server".formatted(name)));
            }
        }));
        caller.onEnd(timers.after(
                ANSWER_PATIENCE,
                () -> reply.completeExceptionally(new ApiException(504, "node %s did not answer".formatted(name)))));
        caller.onEnd(() -> {
            withdraw(node.id(), id);
            unanswered.remove(id);
            reply.complete(Reply.text(408, "the caller left"));
        });
        return reply;
    }

    CompletionStage<List<AwaitCalls.Numbered>> awaitCalls(String nodeId, Request request, Duration wait) {
        request.parkUncounted();
        Poll poll = new Poll(new CompletableFuture<>());
        Runnable giveUp = () -> {
            if (change(nodeId, line -> line.polls.remove(poll))) {
                poll.answer().complete(List.of());
            }
        };
        change(nodeId, line -> line.polls.add(poll));
        request.onEnd(timers.after(wait, giveUp));
        request.onEnd(giveUp);
        return poll.answer();
    }

    /** Answers the node once its body has ended, or as soon as the caller has left. */
    CompletionStage<Reply> takeReply(String nodeId, Request upload) {
        String status = upload.header(Rpc.STATUS_HEADER);
        if (!status.matches("[245]\\d\\d")) {
            throw ApiException.badRequest(Rpc.STATUS_HEADER + " must be an HTTP status");
        }
        Reply gone = nobodyWaits();
        Pending pending = claim(nodeId, upload);
        if (pending == null) {
            return gone.now();
        }
        upload.parkUncounted();
        CompletableFuture<Reply> receipt = new CompletableFuture<>();
        AtomicBoolean whole = new AtomicBoolean();
        Source<ByteString, ?> body = upload.upload().concatLazy(Source.lazySource(() -> {
            whole.set(true);
            return Source.<ByteString>empty();
        }));
        ContentType type = upload.contentType();
        if (!pending.reply().complete(Reply.stream(type, body).withStatus(Integer.parseInt(status)))) {
            return gone.now();
        }
        pending.caller().onEnd(() -> receipt.complete(whole.get() ? Reply.empty() : gone));
        return receipt;
    }

    /** Answers the node and the caller with a 101 each, and joins their connections. */
    Reply takeTunnel(String nodeId, Request request) {
        Pending pending = claim(nodeId, request);
        if (pending == null) {
            return nobodyWaits();
        }
        Request caller = pending.caller();
        WebSocketHandshake.Objection objection = WebSocketHandshake.check(caller::header);
        if (objection != null) {
            pending.reply().completeExceptionally(new ApiException(objection.status(), objection.message()));
            return nobodyWaits();
        }
        Tunnel tunnel = new Tunnel();
        Reply opening = tunnel.callersEnd(WebSocketHandshake.PROTOCOL)
                .with(
                        WebSocketHandshake.ACCEPT_HEADER,
                        WebSocketHandshake.accept(caller.header(WebSocketHandshake.KEY_HEADER)));
        return pending.reply().complete(opening) ? tunnel.nodesEnd(Rpc.TUNNEL) : nobodyWaits();
    }

    private @Nullable Pending claim(String nodeId, Request answer) {
        String id = answer.header(Rpc.CALL_HEADER);
        Pending pending = unanswered.get(id);
        return pending != null && pending.nodeId().equals(nodeId) && unanswered.remove(id, pending) ? pending : null;
    }

    private static Reply nobodyWaits() {
        return Reply.text(410, "nobody waits for this answer");
    }

    private boolean withdraw(String nodeId, String callId) {
        return change(nodeId, line -> line.calls.remove(callId) != null);
    }

    /** Changes a node's line, then hands waiting calls to its newest poll: an older one's connection may be dead. */
    private <T> T change(String nodeId, Function<Line, T> edit) {
        Poll poll;
        List<AwaitCalls.Numbered> calls;
        T result;
        synchronized (lines) {
            Line line = lines.computeIfAbsent(nodeId, absent -> new Line());
            result = edit.apply(line);
            poll = line.calls.isEmpty() ? null : line.polls.pollLast();
            calls = line.calls.values().stream()
                    .limit(poll == null ? 0 : MOST_CALLS_A_POLL)
                    .toList();
            calls.forEach(call -> line.calls.remove(call.id()));
            if (line.calls.isEmpty() && line.polls.isEmpty()) {
                lines.remove(nodeId);
            }
        }
        if (poll != null) {
            poll.answer().complete(calls);
        }
        return result;
    }
}
