package muster.client.api;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import muster.client.api.port.WebSocket;
import muster.client.driver.ExecSession;
import muster.client.os.Threads;
import muster.protocol.rpc.ExecMessages;
import muster.protocol.rpc.ExecMessages.Input;
import muster.protocol.rpc.ExecMessages.Output;
import muster.protocol.rpc.ExecMessages.Part;
import muster.protocol.schema.Bytes;

/**
 * Joins a command to its caller's websocket. Nothing is queued in between: a caller that reads slowly slows the command,
 * and a command that does not read stops the caller's input.
 */
final class ExecConversation {
    private static final int CHUNK_BYTES = 32 * 1024;
    /** While its input is held up, only a failed write shows that the caller has left. */
    private static final Duration PING_INTERVAL = Duration.ofSeconds(5);
    /** The last output may still be on its way, and hanging up first could cut it short. */
    private static final Duration FAREWELL_PATIENCE = Duration.ofSeconds(60);

    private static final int MOST_CELLS = 0xffff;

    private final WebSocket socket;
    private final ExecSession session;
    private final CompletableFuture<Boolean> callerLeft = new CompletableFuture<>();
    private volatile boolean revoked;
    private boolean inputOpen = true;

    ExecConversation(WebSocket socket, ExecSession session) {
        this.socket = socket;
        this.session = session;
    }

    /** Returns when the caller has the exit code or has left. The command does not outlast it. */
    void run() throws IOException, InterruptedException {
        try (session) {
            Threads.start("exec-in", this::carryInput);
            CompletableFuture<Void> done = CompletableFuture.allOf(
                    carry(session.stdout(), false), carry(session.stderr(), true), session.exit());
            CompletableFuture<Object> over = CompletableFuture.anyOf(done, callerLeft);
            while (!completes(over, PING_INTERVAL)) {
                socket.ping();
            }
            if (!callerLeft.isDone() && !revoked) {
                send(Output.exit(session.exit().join()));
            }
        } catch (IOException e) {
            if (!revoked) {
                throw e;
            }
        }
        sayFarewell();
        completes(callerLeft, FAREWELL_PATIENCE);
    }

    /** The command goes first, since a farewell waits for a caller that may not be reading. Its death is not reported. */
    void revoke() {
        revoked = true;
        session.close();
        sayFarewell();
    }

    private void sayFarewell() {
        if (revoked) {
            socket.sayFarewell(WebSocket.REFUSED, "Permission denied");
        } else {
            socket.sayFarewell(WebSocket.NORMAL, "");
        }
    }

    private static boolean completes(CompletableFuture<?> future, Duration patience)
            throws IOException, InterruptedException {
        try {
            future.get(patience.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (ExecutionException e) {
            throw new IOException("the command was lost: " + e.getCause(), e);
        }
    }

    private CompletableFuture<Boolean> carry(InputStream from, boolean errors) {
        CompletableFuture<Boolean> carried = new CompletableFuture<>();
        Threads.start("exec-out", () -> {
            byte[] buffer = new byte[CHUNK_BYTES];
            try {
                for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
                    send(Output.of(errors, Part.of(buffer, count)));
                }
                send(Output.of(errors, Part.END));
                carried.complete(true);
            } catch (IOException | RuntimeException e) {
                carried.completeExceptionally(e);
            }
        });
        return carried;
    }

    private void send(Output output) throws IOException {
        socket.sendText(ExecMessages.JSON.write(output));
    }

    private void carryInput() {
        try {
            while (socket.receive() instanceof WebSocket.Message message) {
                take(ExecMessages.JSON.read(message.bytes(), Input.class));
            }
        } catch (IllegalArgumentException e) {
            socket.sayFarewell(WebSocket.FAILED, String.valueOf(e.getMessage()));
        } catch (IOException gone) {
            // A caller that hangs up is no different from one that says goodbye.
        } finally {
            callerLeft.complete(true);
        }
    }

    private void take(Input input) {
        ExecMessages.Size size = input.size();
        if (size != null) {
            session.resize(new ExecSession.Size(cells(size.height()), cells(size.width())));
        }
        Part part = input.stdin();
        if (part != null && inputOpen) {
            try {
                Bytes data = part.data();
                if (data != null) {
                    session.stdin().write(data.toArray());
                }
                if (part.ends()) {
                    inputOpen = false;
                    session.stdin().close();
                }
            } catch (IOException e) {
                // The command wants no more input, but may have more to say.
                inputOpen = false;
            }
        }
    }

    private static int cells(int asked) {
        return Math.max(0, Math.min(asked, MOST_CELLS));
    }
}
