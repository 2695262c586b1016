package muster.actors.leader;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import muster.actors.wire.Post;
import muster.actors.wire.ToServer;

/**
 * Gathers what one step of the leader has to say to each server, and sends it as one message. Remoting spends more on a
 * message than on what is in it.
 */
final class Outbox {
    /** Besides one batch, this many replies fit in a frame with room to spare. */
    private static final int MOST_TOGETHER = 512;

    private final Post post;
    private final Map<String, List<ToServer>> waiting = new LinkedHashMap<>();

    Outbox(Post post) {
        this.post = post;
    }

    void add(String address, ToServer message) {
        if (address.equals(post.self())) {
            post.toServer(address, message);
            return;
        }
        List<ToServer> messages = waiting.computeIfAbsent(address, key -> new ArrayList<>());
        messages.add(message);
        if (messages.size() == MOST_TOGETHER) {
            send(address, messages);
            waiting.remove(address);
        }
    }

    void flush() {
        waiting.forEach(this::send);
        waiting.clear();
    }

    private void send(String address, List<ToServer> messages) {
        post.toServer(address, messages.size() == 1 ? messages.get(0) : new ToServer.Several(List.copyOf(messages)));
    }
}
