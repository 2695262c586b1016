package muster.cli.terminal;

import org.jspecify.annotations.Nullable;

/**
 * What standard output can show besides plain text.
 *
 * @param redraws whether it is a terminal that can replace lines
 */
public record Screen(boolean redraws, boolean colour) {
    public static final Screen PLAIN = new Screen(false, false);

    public enum Style {
        BOLD(1),
        RED(31),
        GREEN(32),
        YELLOW(33);

        private final int code;

        Style(int code) {
            this.code = code;
        }
    }

    /** A flag wins over the environment, and a refusal of colour over a demand for it. */
    public Screen adjusted(Terminal terminal, boolean noColourFlag, boolean forceColourFlag) {
        boolean capable = !terminal.variable("TERM").orElse("").equals("dumb");
        boolean refused = terminal.variable("NOMAD_CLI_NO_COLOR").isPresent()
                || terminal.variable("NO_COLOR").isPresent();
        boolean wanted = (colour && capable)
                || terminal.variable("NOMAD_CLI_FORCE_COLOR").isPresent();
        return new Screen(redraws && capable, !noColourFlag && (forceColourFlag || (wanted && !refused)));
    }

    /** The text is made harmless first, so that only Muster's own codes reach the terminal. */
    public String paint(@Nullable Style style, String text) {
        String safe = Words.printable(text);
        return colour && style != null ? "\033[" + style.code + "m" + safe + "\033[0m" : safe;
    }
}
