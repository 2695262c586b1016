package muster.cli.diagnosis;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import muster.cli.config.LogLevel;
import muster.cli.process.LogLines;
import muster.cli.process.Logging;
import muster.protocol.agent.Diagnostics;
import muster.protocol.schema.Bytes;

/** The agent's log from now on, for one reader. A slow reader loses lines and is told so; it never holds up whoever logs. */
final class LogMonitor extends UnsynchronizedAppenderBase<ILoggingEvent> implements Diagnostics.Output {
    static final int MOST_UNREAD_CHARACTERS = 1 << 20;

    private static final Executor SOON = CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS);
    private static final int LOOKS_PER_PULSE = 10;

    private final LogLines lines;
    private final boolean plain;
    private final Runnable untap;
    private final Runnable whenClosed;
    private final AtomicBoolean closed = new AtomicBoolean();
    private StringBuilder unread = new StringBuilder();
    private long dropped;

    /** Unless it is plain, the log comes in the frames of a task's log, with an empty one each second. */
    LogMonitor(LogLevel level, LogLines lines, boolean plain, Runnable whenClosed) {
        this.whenClosed = whenClosed;
        this.lines = lines;
        this.plain = plain;
        untap = Logging.tap(this, level);
    }

    @Override
    protected void append(ILoggingEvent event) {
        String line = lines.doLayout(event);
        synchronized (this) {
            if (dropped > 0 || unread.length() + line.length() > MOST_UNREAD_CHARACTERS) {
                dropped++;
            } else {
                unread.append(line);
            }
        }
    }

    private synchronized String take() {
        if (dropped > 0) {
            LoggingEvent notice = new LoggingEvent();
            notice.setInstant(Instant.now());
            notice.setLevel(Level.WARN);
            notice.setLoggerName(LogMonitor.class.getName());
            notice.setCallerData(new StackTraceElement[0]);
            notice.setMessage("dropped %d lines, since they were not read in time".formatted(dropped));
            unread.append(lines.doLayout(notice));
            dropped = 0;
        }
        String text = unread.toString();
        unread = new StringBuilder();
        return text;
    }

    @Override
    public String contentType() {
        return plain ? ProcessDiagnostics.TEXT : ProcessDiagnostics.JSON;
    }

    @Override
    public CompletableFuture<Optional<Bytes>> next() {
        return look(LOOKS_PER_PULSE);
    }

    private CompletableFuture<Optional<Bytes>> look(int looksLeft) {
        if (closed.get()) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        String text = take();
        if (text.isEmpty() && looksLeft > 0) {
            return CompletableFuture.completedFuture(looksLeft - 1).thenComposeAsync(this::look, SOON);
        }
        return CompletableFuture.completedFuture(Optional.of(Bytes.utf8(plain ? text : frame(text))));
    }

    private static String frame(String text) {
        return text.isEmpty() ? "{}\n" : "{\"Data\":\"" + Bytes.utf8(text).toBase64() + "\"}\n";
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            untap.run();
            whenClosed.run();
        }
    }
}
