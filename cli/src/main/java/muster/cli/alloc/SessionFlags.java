package muster.cli.alloc;

import java.io.IOException;
import java.io.InputStream;
import muster.cli.api.Api;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.client.api.port.WebSocket;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of the commands that run something inside a task. */
final class SessionFlags {
    @Option(names = "-i", description = "Pass standard input on. Default: true; -i=false turns it off.")
    @Nullable
    Boolean input;

    @Option(names = "-t", description = "Give the command a terminal. Default: true if this is one.")
    @Nullable
    Boolean tty;

    @Option(
            names = "-e",
            paramLabel = "CHARACTER",
            description = "With a terminal, this and a dot at the start of a line hang up. Default: ~. Or none.")
    String escape = "~";

    /** Returns the remote command's exit code. */
    int run(Api api, Route route, Terminal terminal) {
        boolean reads = input == null || input;
        boolean wantsTerminal = tty == null ? reads && terminal.interactive() : tty;
        if (wantsTerminal && !reads) {
            throw new CommandFailure("-t needs -i");
        }
        if (!escape.equals("none") && !escape.matches("\\p{ASCII}")) {
            throw new CommandFailure("-e takes one ASCII character, or none");
        }
        LocalTerminal local = wantsTerminal ? LocalTerminal.find() : null;
        try (WebSocket socket = api.webSocket(route.with("tty", wantsTerminal))) {
            RemoteCommand remote = new RemoteCommand(socket, terminal);
            if (local == null) {
                return remote.run(reads ? terminal.in() : InputStream.nullInputStream(), new Escape(Escape.NONE));
            }
            try (local) {
                local.takeOver(remote::resize);
                return remote.run(terminal.in(), new Escape(escape.equals("none") ? Escape.NONE : escape.charAt(0)));
            }
        } catch (IOException e) {
            throw api.unreachable(e);
        }
    }
}
