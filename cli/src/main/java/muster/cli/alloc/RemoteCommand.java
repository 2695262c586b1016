package muster.cli.alloc;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import muster.client.api.port.WebSocket;
import muster.protocol.rpc.ExecMessages;
import muster.protocol.rpc.ExecMessages.Input;
import muster.protocol.rpc.ExecMessages.Output;
import muster.protocol.rpc.ExecMessages.Part;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;

/** The caller's end of a command that runs inside a task. */
final class RemoteCommand {
    private static final int CHUNK_BYTES = 32 * 1024;
    /** As if SIGPIPE had ended it. */
    private static final int NO_READER = 141;

    private final WebSocket socket;
    private final Terminal terminal;
    private volatile boolean hungUp;

    RemoteCommand(WebSocket socket, Terminal terminal) {
        this.socket = socket;
        this.terminal = terminal;
    }

    /** Returns the exit code. */
    int run(InputStream input, Escape escape) throws IOException {
        Thread typing = new Thread(() -> carry(input, escape), "input");
        typing.setDaemon(true);
        typing.start();
        try {
            return showOutput();
        } catch (IOException e) {
            if (hungUp) {
                throw new CommandFailure("hung up", e);
            }
            throw e;
        } catch (IllegalArgumentException e) {
            throw new CommandFailure("the agent sent a " + e.getMessage(), e);
        }
    }

    private int showOutput() throws IOException {
        while (true) {
            WebSocket.Received received = socket.receive();
            if (received instanceof WebSocket.Farewell farewell) {
                throw new CommandFailure(
                        farewell.reason().isEmpty()
                                ? "the agent hung up before the command ended"
                                : Words.printable(farewell.reason()));
            }
            Output output = ExecMessages.JSON.read(((WebSocket.Message) received).bytes(), Output.class);
            if (!show(output.stdout(), terminal.out()) || !show(output.stderr(), terminal.err())) {
                return NO_READER;
            }
            ExecMessages.Result result = output.result();
            if (result != null) {
                socket.sayFarewell(WebSocket.NORMAL, "");
                return requireNonNullElse(result.exitCode(), 0);
            }
        }
    }

    /** Returns whether anyone still reads. */
    private static boolean show(@Nullable Part part, PrintStream to) {
        Bytes data = part == null ? null : part.data();
        if (data == null) {
            return true;
        }
        to.writeBytes(data.toArray());
        return !to.checkError();
    }

    private void carry(InputStream input, Escape escape) {
        byte[] buffer = new byte[CHUNK_BYTES];
        try {
            for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
                byte[] keys = escape.filter(buffer, count);
                send(new Input(Part.of(keys, keys.length), null));
                if (escape.hungUp()) {
                    hungUp = true;
                    socket.close();
                    return;
                }
            }
        } catch (IOException e) {
            // Input that cannot be read has ended, and a lost connection shows on the side of the output.
        }
        sendQuietly(new Input(Part.END, null));
    }

    void resize(ExecMessages.Size size) {
        sendQuietly(new Input(null, size));
    }

    private void sendQuietly(Input input) {
        try {
            send(input);
        } catch (IOException e) {
            // A lost connection shows on the side of the output.
        }
    }

    private void send(Input input) throws IOException {
        socket.sendText(ExecMessages.JSON.write(input));
    }
}
