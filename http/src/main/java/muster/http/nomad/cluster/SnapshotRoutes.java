package muster.http.nomad.cluster;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Json;
import muster.http.nomad.Reads;
import muster.http.nomad.Writes;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Realm;
import muster.protocol.control.ControlPlane;
import muster.protocol.schema.Bytes;
import org.apache.pekko.NotUsed;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.Keep;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;

/** Saves the whole state as a file, and replaces it with one. */
public final class SnapshotRoutes {
    private static final String PATH = "/v1/operator/snapshot";
    private static final int PIECE_BYTES = 64 << 10;
    private static final Duration LONGEST_STALL = Duration.ofSeconds(60);

    /** The file is held whole, and then the state in it beside the present one. */
    private static final long MOST_BYTES =
            Math.min(1L << 30, Runtime.getRuntime().maxMemory() / 16);

    private static final int MOST_DOWNLOADS = 4;

    private final ControlPlane control;
    private final Reads reads;
    private final Semaphore downloads = new Semaphore(MOST_DOWNLOADS);
    private final Semaphore uploads = new Semaphore(1);

    public SnapshotRoutes(ControlPlane control, Reads reads) {
        this.control = control;
        this.reads = reads;
    }

    public List<Route> routes() {
        return List.of(
                Route.get(PATH, this::save).needs(Rules.on(Realm.OPERATOR, Capability.SNAPSHOT_SAVE)),
                Route.put(PATH, this::restore).uploading().needs(Rules.MANAGEMENT));
    }

    private static void take(Semaphore room, Request request, String otherwise) {
        if (!room.tryAcquire()) {
            throw ApiException.overloaded(otherwise);
        }
        request.onEnd(room::release);
    }

    private CompletionStage<Reply> save(Request request) {
        take(downloads, request, "this server is already sending %d snapshots".formatted(MOST_DOWNLOADS));
        return reads.view(request)
                .thenCompose(state -> request.resuming(control.operations().snapshotOf(state))
                        .thenApply(file -> reads.stamped(download(file), state.index(), "")));
    }

    /** Nomad's command line checks the body against the digest. */
    private static Reply download(byte[] file) {
        ByteString whole = ByteString.fromArrayUnsafe(file);
        Source<ByteString, NotUsed> pieces =
                Source.range(0, file.length - 1, PIECE_BYTES).map(from -> whole.slice(from, from + PIECE_BYTES));
        return Reply.stream(ContentTypes.APPLICATION_OCTET_STREAM, pieces)
                .with("Digest", "sha-256=" + Bytes.sha256(Bytes.copyOf(file)).toBase64());
    }

    private CompletionStage<Reply> restore(Request request) {
        take(uploads, request, "this server is already restoring a snapshot");
        CompletionStage<ByteString> file = request.upload(Flow.of(ByteString.class)
                .idleTimeout(LONGEST_STALL)
                .toMat(Sink.fold(ByteString.emptyByteString(), SnapshotRoutes::append), Keep.right()));
        return request.resuming(file)
                .exceptionally(failure -> {
                    throw ApiException.causeOf(failure) instanceof ApiException refusal
                            ? refusal
                            : ApiException.badRequest("the upload stalled or was cut short, and nothing was changed");
                })
                .thenCompose(whole -> request.resuming(control.operations()
                        .restore(whole.toArray(), request.caller().origin())))
                .thenApply(outcome -> Writes.reply(Writes.accepted(outcome).reached(), Json.object()));
    }

    private static ByteString append(ByteString soFar, ByteString piece) {
        if ((long) soFar.size() + piece.size() > MOST_BYTES) {
            throw new ApiException(
                    413,
                    "the snapshot is larger than %d MiB: the limit is a sixteenth of this server's heap, up to 1 GiB"
                            .formatted(MOST_BYTES >> 20));
        }
        return soFar.concat(piece);
    }
}
