package muster.cli.terminal;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;

/**
 * A command's surroundings: its three streams and its environment.
 *
 * @param interactive whether a person, rather than a pipe, is at both ends
 */
public record Terminal(
        InputStream in,
        PrintStream out,
        PrintStream err,
        Map<String, String> environment,
        boolean interactive,
        Screen screen) {
    public Terminal(
            InputStream in, PrintStream out, PrintStream err, Map<String, String> environment, boolean interactive) {
        this(in, out, err, environment, interactive, Screen.PLAIN);
    }

    /** Writes UTF-8 whatever the locale, since job names and JSON are UTF-8. */
    public static Terminal system() {
        boolean screen = Boolean.getBoolean("muster.screen");
        return new Terminal(
                System.in,
                utf8(FileDescriptor.out),
                utf8(FileDescriptor.err),
                System.getenv(),
                screen && hasKeyboard(),
                new Screen(screen, screen));
    }

    public Terminal with(Screen other) {
        return new Terminal(in, out, err, environment, interactive, other);
    }

    public Terminal with(Map<String, String> variables) {
        return new Terminal(in, out, err, variables, interactive, screen);
    }

    /** The value of an environment variable; an empty one counts as unset. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    /** Prints a warning, unless it is empty. */
    public void warn(String warning) {
        if (!warning.isBlank()) {
            err.println("Warning: " + warning.strip());
        }
    }

    /** Asks a question; anything but yes, and the end of input, is a no. */
    public boolean confirms(String question) {
        err.print(question + " [y/N] ");
        StringBuilder answer = new StringBuilder();
        try {
            // Unbuffered, so that the answer to the next question stays unread.
            for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
                answer.append((char) next);
            }
        } catch (IOException e) {
            throw new CommandFailure("cannot read the answer: " + e.getMessage(), e);
        }
        return answer.toString().strip().matches("(?i)y(es)?");
    }

    /** The launcher can tell; {@link System#console} answers differently from one JDK to the next. */
    private static boolean hasKeyboard() {
        return Boolean.getBoolean("muster.keyboard");
    }

    /** Whether reading the input would wait for a person, wherever the output goes. */
    public boolean readsKeyboard() {
        return interactive || (in.equals(System.in) && hasKeyboard());
    }

    /** Passes each piece on as it comes, until the input ends or the output takes no more. */
    public static void copy(InputStream from, PrintStream to) throws IOException {
        byte[] buffer = new byte[16 << 10];
        for (int read = from.read(buffer); read >= 0 && !to.checkError(); read = from.read(buffer)) {
            to.write(buffer, 0, read);
        }
    }

    private static PrintStream utf8(FileDescriptor stream) {
        return new PrintStream(new FileOutputStream(stream), true, StandardCharsets.UTF_8);
    }
}
