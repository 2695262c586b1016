package muster.cli.agent;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import muster.cli.config.AgentConfig;
import muster.cli.config.Keys;
import muster.cli.process.Logging;
import muster.cli.process.Signals;
import muster.cli.process.WorkFolder;
import muster.cli.terminal.Action;
import muster.cli.terminal.Progress;
import muster.cli.terminal.Terminal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "agent",
        description = {
            "Run a server, a client or both, in the foreground.",
            "SIGHUP reads the configuration again. SIGTERM and Ctrl-C stop the agent and, except with -dev, leave its tasks running."
        },
        footer = {
            "",
            "Examples:",
            "  muster agent -dev",
            "  muster agent -config conf/server.hcl",
            "  muster agent -client -servers 127.0.0.1:4647 -config /etc/muster.d"
        })
public final class AgentCommand implements Action {
    private static final Duration WHILE_STARTING = Duration.ofMillis(50);
    private static final Duration WHILE_RUNNING = Duration.ofHours(1);

    @Mixin
    AgentFlags flags = new AgentFlags();

    @Option(names = "-validate", description = "Only check the configuration, and print what it comes to.")
    boolean validateOnly;

    /** How {@code muster cluster} makes sure that its agents end with it: it holds the other end of their input. */
    @Option(names = "-exit-with-parent", hidden = true)
    boolean exitWithParent;

    @Override
    public int run(Terminal terminal) {
        if (validateOnly) {
            AgentConfig config = flags.load();
            config.warnings().forEach(terminal::warn);
            terminal.out().printf("%s%nThe configuration is valid%n", Banner.describe(config));
            return 0;
        }
        Inbox inbox = listen(terminal);
        AgentConfig config = flags.load().yieldingConsulPort();
        Logging.apply(config.get(Keys.LOG_LEVEL), config.get(Keys.LOG_JSON));
        Logger log = LoggerFactory.getLogger(Agent.class);
        config.warnings().forEach(log::warn);
        Consumer<String> say = config.get(Keys.LOG_JSON) ? log::info : terminal.out()::println;
        try (WorkFolder folder = WorkFolder.claim(config.get(Keys.DATA_DIR));
                Agent agent = new Agent(config)) {
            agent.checkPorts();
            say.accept(Banner.starting(config, folder));
            Progress progress = new Progress(say);
            Logging.expectOutage(config.runsOwnJournal());
            agent.start(folder, inbox::fail, inbox::reloadAndTell);
            if (becomesReady(agent, inbox, progress)) {
                Logging.expectOutage(false);
                say.accept(Banner.ready(config, flags.dev));
                serve(agent, inbox);
            }
            say.accept("==> Stopping");
        }
        return 0;
    }

    private boolean becomesReady(Agent agent, Inbox inbox, Progress progress) {
        for (Optional<String> awaited = agent.awaited(); awaited.isPresent(); awaited = agent.awaited()) {
            progress.waitingFor(awaited.get());
            if (!carriesOn(agent, inbox, WHILE_STARTING)) {
                return false;
            }
        }
        return true;
    }

    private void serve(Agent agent, Inbox inbox) {
        boolean running = true;
        while (running) {
            running = carriesOn(agent, inbox, WHILE_RUNNING);
        }
    }

    private boolean carriesOn(Agent agent, Inbox inbox, Duration wait) {
        Inbox.Request request = inbox.next(wait);
        if (request == Inbox.Request.RELOAD) {
            CompletableFuture<Optional<String>> listeners = inbox.takeListeners();
            listeners.complete(agent.reload(flags::load));
        }
        return request != Inbox.Request.STOP;
    }

    private Inbox listen(Terminal terminal) {
        Inbox inbox = new Inbox();
        Signals.on("HUP", inbox::reload);
        Signals.onStop(inbox::stop);
        if (exitWithParent) {
            Thread lifeline = new Thread(() -> stopAtEndOf(terminal.in(), inbox), "lifeline");
            lifeline.setDaemon(true);
            lifeline.start();
        }
        return inbox;
    }

    private static void stopAtEndOf(InputStream in, Inbox inbox) {
        try {
            in.transferTo(OutputStream.nullOutputStream());
            inbox.stop();
        } catch (IOException e) {
            inbox.fail("lost the parent process: " + e.getMessage());
        }
    }
}
