package muster.actors.leader;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import muster.actors.GcSettings;
import muster.actors.HeartbeatSettings;
import muster.actors.gateway.Submitter;
import muster.actors.time.Ticker;
import muster.actors.view.View;
import muster.actors.wire.Post;
import muster.protocol.control.ServerInfo;

/**
 * What the leader works with.
 *
 * @param lastKnownServers those that a new leader expects to hear from
 * @param dutyThread runs reviews, one at a time and away from the sequencer
 */
public record Court(
        ServerInfo self,
        HeartbeatSettings heartbeats,
        GcSettings gc,
        Post post,
        View view,
        Submitter submitter,
        Supplier<List<ServerInfo>> lastKnownServers,
        Seat seat,
        Custody custody,
        Ticker ticker,
        Executor dutyThread,
        Consumer<LeaderReadings> readings) {}
