package muster.http.query;

import java.time.Duration;
import muster.http.edge.Reply;
import org.apache.pekko.http.javadsl.model.MediaTypes;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;

/** The {@code text/event-stream} format. */
public final class ServerSentEvents {
    /** Well inside the ten seconds within which readers are promised a line. */
    public static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(8);

    private static final ByteString COMMENT = ByteString.fromString(":\n\n");
    private static final ByteString END_OF_FRAME = ByteString.fromString("\n\n");

    private ServerSentEvents() {}

    /** The data must be one line, as compact JSON is. It is not copied. */
    public static ByteString frame(long id, String event, ByteString data) {
        String head = "id: " + id + (event.isEmpty() ? "" : "\nevent: " + event) + "\ndata: ";
        return ByteString.fromString(head).concat(data).concat(END_OF_FRAME);
    }

    public static ByteString frame(Result result) {
        Answer answer = result.answer();
        return frame(
                result.index(),
                answer.found() ? "result" : "absent",
                answer.json().bytes());
    }

    public static Reply reply(Source<ByteString, ?> frames) {
        // The first comment carries the headers out before there is a frame.
        return Reply.stream(
                MediaTypes.TEXT_EVENT_STREAM.toContentType(),
                Source.single(COMMENT).concat(frames).keepAlive(HEARTBEAT_INTERVAL, () -> COMMENT));
    }
}
