package muster.http.port;

import java.time.Duration;
import muster.http.edge.ApiException;
import muster.http.edge.Body;
import muster.http.edge.Reply;
import muster.http.socket.Link;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;

/** A connection past a limit. Whatever it sends is answered 429, at no more cost than its socket. */
record TurnedAway(Link link, String objection) implements Link.Observer {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    static void refuse(Link link, String objection) {
        link.observe(new TurnedAway(link, objection));
        link.closeAfter(PATIENCE);
    }

    @Override
    public void arrived() {
        Reply refusal = Reply.refusal(ApiException.overloaded(objection));
        WholeResponses.offer(
                Exchanges.response(refusal, Body.utf8(objection).bytes())
                        .addHeader(RawHeader.create("Connection", "close")),
                link);
        link.finish();
    }

    @Override
    public void hungUp() {
        link.finish();
    }

    @Override
    public void closed() {
        // It was never counted.
    }
}
