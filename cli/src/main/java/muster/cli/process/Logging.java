package muster.cli.process;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.nio.charset.StandardCharsets;
import java.util.List;
import muster.cli.config.LogLevel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets logback up in code, which starts much sooner than from XML. Logback finds this class as a service. */
public final class Logging extends ContextAwareBase implements Configurator {
    private static final String PATTERN = "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %msg%n";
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
        console.start();
        logback.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
        setLevels(logback, LogLevel.WARN);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** Takes effect at once, and may be called any number of times. An operator's own logback file is left alone. */
    public static void apply(LogLevel level, boolean json) {
        LoggerContext logback = (LoggerContext) LoggerFactory.getILoggerFactory();
        if (logback.getLogger(Logger.ROOT_LOGGER_NAME).getAppender(APPENDER)
                instanceof ConsoleAppender<ILoggingEvent> console) {
            console.setEncoder(encoder(logback, json));
            setLevels(logback, level);
        }
    }

    /** While an agent's own journal starts, its being out of reach is no news. */
    public static void expectOutage(boolean expected) {
        LoggerContext logback = (LoggerContext) LoggerFactory.getILoggerFactory();
        IMPATIENT.forEach(name -> logback.getLogger(name).setLevel(expected ? Level.ERROR : null));
    }

    /** Libraries stay a step or two quieter than Muster. */
    private static void setLevels(LoggerContext logback, LogLevel chosen) {
        Level own = Level.toLevel(chosen.name());
        Level libraries = switch (chosen) {
            case TRACE -> Level.INFO;
            case DEBUG, INFO -> Level.WARN;
            default -> own;
        };
        boolean quiet = chosen == LogLevel.INFO || chosen == LogLevel.WARN;
        logback.getLogger("muster").setLevel(own);
        logback.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(libraries);
        ALARMIST.forEach(name -> logback.getLogger(name).setLevel(quiet ? Level.OFF : libraries));
        CHATTY.forEach(name -> logback.getLogger(name).setLevel(quiet ? Level.ERROR : libraries));
    }

    private static Encoder<ILoggingEvent> encoder(LoggerContext logback, boolean json) {
        Encoder<ILoggingEvent> encoder = json ? jsonEncoder() : textEncoder();
        encoder.setContext(logback);
        encoder.start();
        return encoder;
    }

    private static Encoder<ILoggingEvent> textEncoder() {
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setPattern(PATTERN);
        encoder.setCharset(StandardCharsets.UTF_8);
        return encoder;
    }

    private static Encoder<ILoggingEvent> jsonEncoder() {
        JsonEncoder encoder = new JsonEncoder();
        encoder.setWithSequenceNumber(false);
        encoder.setWithNanoseconds(false);
        encoder.setWithContext(false);
        encoder.setWithMessage(false);
        encoder.setWithArguments(false);
        encoder.setWithFormattedMessage(true);
        return encoder;
    }
}
