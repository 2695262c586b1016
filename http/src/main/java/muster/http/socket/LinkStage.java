package muster.http.socket;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.pekko.stream.Attributes;
import org.apache.pekko.stream.FlowShape;
import org.apache.pekko.stream.Inlet;
import org.apache.pekko.stream.Outlet;
import org.apache.pekko.stream.TLSProtocol;
import org.apache.pekko.stream.stage.AbstractInOutHandler;
import org.apache.pekko.stream.stage.AsyncCallback;
import org.apache.pekko.stream.stage.GraphStage;
import org.apache.pekko.stream.stage.GraphStageLogic;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/** A link as the stream stage under Pekko's HTTP layer. It can be materialized once. */
public final class LinkStage extends GraphStage<FlowShape<TLSProtocol.SslTlsOutbound, TLSProtocol.SslTlsInbound>> {
    private enum Signal {
        LINK_CHANGED,
        SENT
    }

    private final Inlet<TLSProtocol.SslTlsOutbound> in = Inlet.create("link.in");
    private final Outlet<TLSProtocol.SslTlsInbound> out = Outlet.create("link.out");
    private final FlowShape<TLSProtocol.SslTlsOutbound, TLSProtocol.SslTlsInbound> shape = FlowShape.of(in, out);
    private final Link link;
    private final AtomicLong passed = new AtomicLong();
    private volatile boolean skipNext;
    private volatile @Nullable AsyncCallback<Signal> signals;

    public LinkStage(Link link) {
        this.link = link;
    }

    /** To be called whenever something has happened to the link. */
    public void wake() {
        AsyncCallback<Signal> started = signals;
        if (started != null) {
            started.invoke(Signal.LINK_CHANGED);
        }
    }

    /** How many elements have gone to the link whole, or were skipped. */
    public long passed() {
        return passed.get();
    }

    /** Drops the next element in place of sending it. */
    public void skipNext() {
        skipNext = true;
    }

    @Override
    public FlowShape<TLSProtocol.SslTlsOutbound, TLSProtocol.SslTlsInbound> shape() {
        return shape;
    }

    @Override
    public GraphStageLogic createLogic(Attributes attributes) {
        return new Logic();
    }

    private final class Logic extends GraphStageLogic {
        private final AsyncCallback<Signal> callback = createAsyncCallback(this::receive);
        private boolean sending;

        Logic() {
            super(shape);
            setHandlers(in, out, new AbstractInOutHandler() {
                @Override
                public void onPull() {
                    deliver();
                }

                @Override
                public void onDownstreamFinish(Throwable cause) {
                    link.ignoreInput();
                }

                @Override
                public void onPush() {
                    transmit(grab(in));
                }

                @Override
                public void onUpstreamFinish() {
                    if (!sending) {
                        completeStage();
                    }
                }
            });
        }

        @Override
        public void preStart() {
            setKeepGoing(true);
            signals = callback;
            pull(in);
            deliver();
        }

        private void receive(Signal signal) {
            if (signal == Signal.LINK_CHANGED) {
                deliver();
            } else {
                sending = false;
                next();
            }
        }

        private void deliver() {
            if (!link.isOpen()) {
                completeStage();
                return;
            }
            // Read first: bytes that arrive before the hang-up must not be missed.
            boolean hungUp = link.hasHungUp();
            ByteString bytes = isAvailable(out) ? link.read() : null;
            if (bytes != null) {
                push(out, new TLSProtocol.SessionBytes(null, bytes));
            }
            if (hungUp && !link.hasUnread() && !isClosed(out)) {
                complete(out);
            }
        }

        private void transmit(TLSProtocol.SslTlsOutbound element) {
            if (skipNext) {
                skipNext = false;
            } else if (element instanceof TLSProtocol.SendBytes send && !link.offer(send.bytes())) {
                sending = true;
                link.send(send.bytes(), () -> callback.invoke(Signal.SENT));
                return;
            }
            next();
        }

        private void next() {
            passed.incrementAndGet();
            if (isClosed(in)) {
                completeStage();
            } else {
                pull(in);
            }
        }

        @Override
        public void postStop() {
            if (sending) {
                link.abort();
            } else {
                link.finish();
            }
        }
    }
}
