package muster.cli.alloc;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import muster.cli.api.Api;
import muster.cli.api.Route;
import muster.cli.terminal.Terminal;

/** A log or a file of an allocation, read through the agent. */
record RemoteText(Api api, Route route, Start start, boolean follow) {
    private static final int GUESSED_LINE_BYTES = 128;
    private static final int WIDENING = 8;
    private static final long LONGEST_TAIL = 64L << 20;

    sealed interface Start {}

    record Beginning() implements Start {}

    record LastBytes(long count) implements Start {}

    record LastLines(int count) implements Start {}

    void copyTo(PrintStream out) {
        Route from = start instanceof Beginning ? route.with("origin", "start") : fromEnd(bytesBeforeEnd());
        try (InputStream in = open(from.with("follow", follow))) {
            Terminal.copy(in, out);
        } catch (IOException e) {
            throw api.unreachable(e);
        }
    }

    private long bytesBeforeEnd() {
        return start instanceof LastLines lines ? sizeOfLast(lines.count()) : ((LastBytes) start).count();
    }

    /** The API counts bytes, so ever longer ends are read until one holds enough lines. */
    private long sizeOfLast(int lines) {
        for (long window = (lines + 1L) * GUESSED_LINE_BYTES; ; window *= WIDENING) {
            window = Math.min(window, LONGEST_TAIL);
            byte[] end = read(window);
            int first = startOfLast(lines, end);
            if (first > 0 || end.length < window || window == LONGEST_TAIL) {
                return (long) end.length - first;
            }
        }
    }

    private static int startOfLast(int lines, byte[] text) {
        int at = text.length;
        for (int found = 0; found < lines && at > 0; found++) {
            do {
                at--;
            } while (at > 0 && text[at - 1] != '\n');
        }
        return at;
    }

    private byte[] read(long lastBytes) {
        try (InputStream in = open(fromEnd(lastBytes).with("follow", false))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw api.unreachable(e);
        }
    }

    private Route fromEnd(long bytes) {
        return route.with("origin", "end").with("offset", bytes);
    }

    private InputStream open(Route from) {
        return api.stream(from.with("plain", true));
    }
}
