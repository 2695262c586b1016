package muster.cli.process;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.spi.FilterReply;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import muster.cli.config.LogLevel;
import org.slf4j.LoggerFactory;

/** Sets logback up in code, which starts much sooner than from XML. Logback finds this class as a service. */
public final class Logging extends ContextAwareBase implements Configurator {
    private static final String OWN = "muster";
    private static final String APPENDER = "console";

    /** They report every reconnection and gossip step; Muster says what those mean in its own words. */
    private static final List<String> CHATTY = List.of(
            "com.datastax",
            "io.netty",
            "org.apache.pekko.remote",
            "org.apache.pekko.cluster",
            "org.apache.pekko.stream");

    /** Those that warn of a journal or a server that does not answer. */
    static final List<String> IMPATIENT =
            List.of("muster.actors.membership.JournalHealth", "muster.client.servers.Caller");

    /** They call routine things errors: a retry during a failover, a machine with only a loopback interface. */
    private static final List<String> ALARMIST =
            List.of("org.apache.pekko.cluster.sharding.DDataShardCoordinator", "io.netty.util.internal.MacAddressUtil");

    private static final Map<Appender<ILoggingEvent>, LogLevel> TAPS = new HashMap<>();
    private static volatile LogLevel consoleLevel = LogLevel.WARN;

    @Override
    public ExecutionStatus configure(LoggerContext logback) {
        if (System.getProperty("logback.configurationFile") != null) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY;
        }
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(logback);
        console.setName(APPENDER);
        console.setTarget("System.err");
        console.setEncoder(encoder(logback, false));
        console.addFilter(filter(() -> consoleLevel));
        console.start();
        logback.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
        setLevels(logback);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** Takes effect at once, and may be called any number of times. An operator's own logback file is left alone. */
    public static synchronized void apply(LogLevel level, boolean json) {
        if (root().getAppender(APPENDER) instanceof ConsoleAppender<ILoggingEvent> console) {
            console.setEncoder(encoder(root().getLoggerContext(), json));
            consoleLevel = level;
            setLevels(root().getLoggerContext());
        }
    }

    /** Has the appender hear what is logged at that level, whatever the console shows, until the result is run. */
    public static synchronized Runnable tap(Appender<ILoggingEvent> appender, LogLevel level) {
        appender.setContext(root().getLoggerContext());
        appender.addFilter(filter(() -> level));
        appender.start();
        TAPS.put(appender, level);
        root().addAppender(appender);
        followTaps();
        return () -> untap(appender);
    }

    private static synchronized void untap(Appender<ILoggingEvent> appender) {
        TAPS.remove(appender);
        followTaps();
        root().detachAppender(appender);
    }

    private static void followTaps() {
        if (root().getAppender(APPENDER) != null) {
            setLevels(root().getLoggerContext());
        }
    }

    private static Logger root() {
        return ((LoggerContext) LoggerFactory.getILoggerFactory()).getLogger(Logger.ROOT_LOGGER_NAME);
    }

    /** While an agent's own journal starts, its being out of reach is no news. */
    public static void expectOutage(boolean expected) {
        LoggerContext logback = (LoggerContext) LoggerFactory.getILoggerFactory();
        IMPATIENT.forEach(name -> logback.getLogger(name).setLevel(expected ? Level.ERROR : null));
    }

    /** Loggers make what the most curious listener wants, and each listener filters the rest out. */
    private static void setLevels(LoggerContext logback) {
        LogLevel lowest = TAPS.values().stream().reduce(consoleLevel, BinaryOperator.minBy(Comparator.naturalOrder()));
        Stream.of(List.of(Logger.ROOT_LOGGER_NAME, OWN), CHATTY, ALARMIST)
                .flatMap(List::stream)
                .forEach(name -> logback.getLogger(name).setLevel(threshold(lowest, name)));
    }

    /** Libraries stay a step or two quieter than Muster, and never debug, since that could print what they carry. */
    private static Level threshold(LogLevel chosen, String logger) {
        Level own = Level.toLevel(chosen.name());
        if (logger.startsWith(OWN)) {
            return own;
        }
        return switch (chosen) {
            case TRACE -> Level.INFO;
            case DEBUG -> Level.WARN;
            case OFF -> own;
            case INFO, WARN, ERROR -> {
                if (ALARMIST.stream().anyMatch(logger::startsWith)) {
                    yield Level.OFF;
                }
                yield chosen == LogLevel.ERROR || CHATTY.stream().anyMatch(logger::startsWith)
                        ? Level.ERROR
                        : Level.WARN;
            }
        };
    }

    private static Filter<ILoggingEvent> filter(Supplier<LogLevel> level) {
        return new Filter<>() {
            @Override
            public FilterReply decide(ILoggingEvent event) {
                return event.getLevel().isGreaterOrEqual(threshold(level.get(), event.getLoggerName()))
                        ? FilterReply.NEUTRAL
                        : FilterReply.DENY;
            }
        };
    }

    private static Encoder<ILoggingEvent> encoder(LoggerContext logback, boolean json) {
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setLayout(new LogLines(json, false));
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.setContext(logback);
        encoder.start();
        return encoder;
    }
}
