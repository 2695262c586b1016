package muster.client.os;

import java.util.List;
import java.util.Locale;

/** Linux's signals, in the order of their numbers. */
public enum Signal {
    SIGHUP,
    SIGINT,
    SIGQUIT,
    SIGILL,
    SIGTRAP,
    SIGABRT,
    SIGBUS,
    SIGFPE,
    SIGKILL,
    SIGUSR1,
    SIGSEGV,
    SIGUSR2,
    SIGPIPE,
    SIGALRM,
    SIGTERM,
    SIGSTKFLT,
    SIGCHLD,
    SIGCONT,
    SIGSTOP,
    SIGTSTP,
    SIGTTIN,
    SIGTTOU,
    SIGURG,
    SIGXCPU,
    SIGXFSZ,
    SIGVTALRM,
    SIGPROF,
    SIGWINCH,
    SIGIO,
    SIGPWR,
    SIGSYS;

    private static final List<Signal> BY_NUMBER = List.of(values());

    /** Accepts {@code SIGHUP}, {@code HUP} and {@code hup}. */
    public static Signal named(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        String full = upper.startsWith("SIG") ? upper : "SIG" + upper;
        return full.equals("SIGIOT")
                ? SIGABRT
                : BY_NUMBER.stream()
                        .filter(signal -> signal.name().equals(full))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("unknown signal \"" + name + "\""));
    }

    public int number() {
        return BY_NUMBER.indexOf(this) + 1;
    }
}
