package muster.actors.wire;

import muster.protocol.entity.Refusal;

/** What a command gets when its deadline has passed. */
public final class Late {
    public static final Refusal REFUSAL = new Refusal(
            Refusal.Code.UNAVAILABLE,
            "the request was not confirmed before its deadline: the cluster is overloaded, or its clocks disagree");

    private Late() {}
}
