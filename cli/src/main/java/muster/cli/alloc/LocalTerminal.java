package muster.cli.alloc;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import muster.cli.process.Signals;
import muster.cli.terminal.CommandFailure;
import muster.protocol.rpc.ExecMessages;

/** The terminal on standard input. It is driven through {@code stty}, since {@code termios} differs between systems. */
final class LocalTerminal implements AutoCloseable {
    private final String settings;
    private final Thread restorer;

    private LocalTerminal(String settings) {
        this.settings = settings;
        restorer = new Thread(() -> stty(settings));
    }

    static LocalTerminal find() {
        return new LocalTerminal(
                stty("-g").orElseThrow(() -> new CommandFailure("-t needs a terminal on standard input")));
    }

    /** Has every key passed on as it is typed, and tells of the size now and whenever it changes. */
    void takeOver(Consumer<ExecMessages.Size> resized) {
        Runtime.getRuntime().addShutdownHook(restorer);
        stty("raw", "-echo");
        Runnable tell = () -> stty("size")
                .filter(size -> size.matches("[0-9]{1,5} [0-9]{1,5}"))
                .map(size -> size.split(" ", -1))
                .ifPresent(size ->
                        resized.accept(new ExecMessages.Size(Integer.parseInt(size[0]), Integer.parseInt(size[1]))));
        Signals.on("WINCH", tell);
        tell.run();
    }

    /** What it printed, or empty if it failed. */
    private static Optional<String> stty(String... arguments) {
        List<String> command = new ArrayList<>(List.of("stty"));
        command.addAll(List.of(arguments));
        try {
            Process process = new ProcessBuilder(command)
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.US_ASCII);
            return process.waitFor() == 0 ? Optional.of(printed.strip()) : Optional.empty();
        } catch (IOException e) {
            throw new CommandFailure("cannot run stty: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        stty(settings);
        Runtime.getRuntime().removeShutdownHook(restorer);
    }
}
