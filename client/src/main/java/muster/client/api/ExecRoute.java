package muster.client.api;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import muster.client.access.Gate;
import muster.client.allocation.AllocationView;
import muster.client.api.port.WebSocket;
import muster.client.driver.ExecSession;
import muster.client.driver.TaskHandle;
import muster.protocol.acl.NodeRights;
import muster.protocol.acl.Permissions;
import muster.protocol.rpc.ExecMessages;
import muster.protocol.rpc.RecordExec;
import muster.protocol.rpc.WireJson;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.task.Action;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a command in a task for the caller of a websocket: one that the caller names, or an action of the job. As in
 * Nomad, a refusal comes after the opening, as the reason of the farewell, where a browser can read it too.
 *
 * @param allowed false if {@code disable_remote_exec} is set
 */
record ExecRoute(Exchange exchange, Supplier<AllocationView> find, boolean allowed, Doorman doorman) {
    private static final Logger LOG = LoggerFactory.getLogger(ExecRoute.class);
    private static final Duration CALLER_PATIENCE = Duration.ofSeconds(10);

    private record Words(List<String> words) {}

    @FunctionalInterface
    private interface Choice {
        List<String> command(AllocationView allocation, TaskSpec task);
    }

    void exec() throws IOException {
        serve((allocation, task) -> commandParameter());
    }

    void action(String jobId) throws IOException {
        serve((allocation, task) -> {
            if (!allocation.work().job().id().equals(jobId)) {
                throw Refusal.badRequest("job %s does not have allocation %s".formatted(jobId, allocation.id()));
            }
            String name = exchange.required("action");
            Action action = task.actions().stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> Refusal.notFound("action %s not found in task %s".formatted(name, task.name())));
            List<String> command = new ArrayList<>(List.of(action.command()));
            command.addAll(action.args());
            return command;
        });
    }

    private void serve(Choice choice) throws IOException {
        exchange.allow("GET");
        boolean greets = exchange.flag("ws_handshake", false);
        try (WebSocket socket = exchange.openWebSocket()) {
            ExecSession session;
            String secret;
            Predicate<Permissions> right;
            try {
                String greeted = greets ? awaitGreeting(socket).token() : "";
                secret = greeted.isEmpty() ? exchange.call().token() : greeted;
                AllocationView allocation = find.get();
                String task = exchange.parameter("task").orElse("");
                right = may -> NodeRights.toExec(
                        may,
                        allocation.work().job().namespace(),
                        allocation.work().group(),
                        task);
                doorman.require(secret, right);
                session = start(allocation, choice, secret);
            } catch (Refusal | IllegalArgumentException | IOException e) {
                refuse(
                        socket,
                        e instanceof Refusal ? WebSocket.REFUSED : WebSocket.FAILED,
                        String.valueOf(e.getMessage()));
                return;
            }
            ExecConversation conversation = new ExecConversation(socket, session);
            Gate.Hold hold = doorman.gate().hold(secret, right, () -> revoke(socket, conversation));
            try (hold) {
                conversation.run();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void revoke(WebSocket socket, ExecConversation conversation) {
        var unused = hangUpLater(socket);
        conversation.revoke();
    }

    private static ExecMessages.Greeting awaitGreeting(WebSocket socket) throws IOException {
        CompletableFuture<Boolean> patience = hangUpLater(socket);
        try {
            if (!(socket.receive() instanceof WebSocket.Message message)) {
                throw new IOException("the caller left");
            }
            ExecMessages.Greeting greeting = ExecMessages.JSON.read(message.bytes(), ExecMessages.Greeting.class);
            if (greeting.version() != 1) {
                throw Refusal.badRequest("the handshake's version must be 1, not " + greeting.version());
            }
            return greeting;
        } finally {
            patience.complete(true);
        }
    }

    /** Reads on until the caller has answered, since hanging up on unread input could lose the reason. */
    private static void refuse(WebSocket socket, int code, String reason) throws IOException {
        CompletableFuture<Boolean> patience = hangUpLater(socket);
        try {
            socket.sayFarewell(code, reason);
            WebSocket.Received received;
            do {
                received = socket.receive();
            } while (received instanceof WebSocket.Message);
        } finally {
            patience.complete(true);
        }
    }

    /** Unless the result is completed first. */
    private static CompletableFuture<Boolean> hangUpLater(WebSocket socket) {
        CompletableFuture<Boolean> inTime = new CompletableFuture<Boolean>()
                .completeOnTimeout(false, CALLER_PATIENCE.toSeconds(), TimeUnit.SECONDS);
        var unused = inTime.thenAccept(answered -> {
            if (!answered) {
                socket.close();
            }
        });
        return inTime;
    }

    private ExecSession start(AllocationView allocation, Choice choice, String secret) throws IOException {
        if (!allowed) {
            throw new Refusal(403, "Permission denied: this client sets disable_remote_exec");
        }
        String name = exchange.required("task");
        TaskSpec task = allocation.work().group().task(name);
        if (task == null) {
            throw Refusal.badRequest("unknown task name \"" + name + "\"");
        }
        List<String> command = choice.command(allocation, task);
        TaskHandle running = allocation.running().get(name);
        if (running == null) {
            throw Refusal.notFound("task \"" + name + "\" is not running");
        }
        doorman.record(new RecordExec(allocation.id(), name, command, secret));
        ExecSession session = running.exec(command, exchange.flag("tty", false) ? ExecSession.Size.USUAL : null);
        // The arguments may hold secrets.
        LOG.info("A caller runs {} in task {} of allocation {}", quoted(command.get(0)), name, allocation.id());
        return session;
    }

    private static String quoted(String program) {
        return '"' + program.replaceAll("\\p{Cntrl}", "?") + '"';
    }

    private List<String> commandParameter() {
        String json = "{\"words\":" + exchange.required("command") + "}";
        List<String> words;
        try {
            words = WireJson.PLAIN
                    .read(json.getBytes(StandardCharsets.UTF_8), Words.class)
                    .words();
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("parameter command must be a JSON array of strings");
        }
        if (words.isEmpty() || words.get(0).isEmpty()) {
            throw Refusal.badRequest("parameter command is empty");
        }
        return words;
    }
}
