package muster.client.discovery;

import java.io.IOException;
import muster.client.discovery.run.Agenda;
import muster.client.discovery.watch.Watches;
import muster.client.servers.Line;
import muster.client.servers.LongPoll;
import muster.protocol.agent.AgentRpc;
import muster.protocol.agent.AwaitResults;

/** The one request through which all of an agent's watches get their results. */
final class ResultPoll extends LongPoll {
    private final String agent;
    private final Watches watches;

    ResultPoll(String agent, Watches watches, Agenda agenda) {
        super(agenda);
        this.agent = agent;
        this.watches = watches;
    }

    @Override
    protected boolean hasInterests() {
        return !watches.interests().isEmpty();
    }

    @Override
    protected void ask(Line line) throws IOException {
        watches.offer(line.call(AgentRpc.RESULTS, new AwaitResults(agent, watches.interests(), WAIT), PATIENCE));
    }
}
