package muster.actors.wire;

import java.util.function.Consumer;

/** Hands on what is sent to servers, and accepts nothing else. */
public record RecordingPost(Consumer<ToServer> receiver) implements Post {
    @Override
    public String self() {
        return "me";
    }

    @Override
    public String leaderAddress() {
        return "leader";
    }

    @Override
    public void toServer(String address, ToServer message) {
        receiver.accept(message);
    }

    @Override
    public void toSingleton(ToLeader message) {
        throw new AssertionError("unexpected " + message);
    }

    @Override
    public void toLeader(String address, ToLeader message) {
        throw new AssertionError("unexpected " + message);
    }

    @Override
    public void toEntity(Submit message) {
        throw new AssertionError("unexpected " + message);
    }
}
