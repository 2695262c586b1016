package muster.client.template;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import muster.client.discovery.run.Agenda;
import muster.client.servers.Errand;
import muster.client.servers.Line;
import muster.client.servers.LongPoll;
import muster.client.servers.ServerList;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskHook;
import muster.client.template.data.Feed;
import muster.protocol.rpc.NodeCredentials;

/** Gives each task that has templates the hook that renders them, and keeps the one request by which all get their data. */
public final class Templates implements TaskHook.Factory, AutoCloseable {
    private final TemplateSettings settings;
    private final Agenda agenda;
    private final Feed feed = new Feed(this::topicsChanged);
    private final LongPoll poll;
    private final Errand errand;
    private final AtomicBoolean begun = new AtomicBoolean();

    public Templates(TemplateSettings settings, Agenda agenda, ServerList servers, NodeCredentials credentials) {
        this.settings = settings;
        this.agenda = agenda;
        poll = new LongPoll(agenda) {
            @Override
            protected boolean hasInterests() {
                return feed.size() > 0;
            }

            @Override
            protected void ask(Line line) throws IOException {
                feed.poll(line, WAIT, PATIENCE);
            }
        };
        errand = new Errand("template-data", servers, credentials, poll);
    }

    @Override
    public Optional<TaskHook> forTask(TaskContext task) {
        return task.spec().templates().isEmpty()
                ? Optional.empty()
                : Optional.of(new TaskTemplates(task, settings, feed, agenda));
    }

    private void topicsChanged() {
        if (!begun.getAndSet(true)) {
            errand.beginFollowing();
        }
        poll.restart(errand::hangUp);
    }

    @Override
    public void close() {
        begun.set(true);
        errand.close();
    }
}
