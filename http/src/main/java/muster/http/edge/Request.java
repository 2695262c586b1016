package muster.http.edge;

import static java.util.Objects.requireNonNull;

import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.protocol.acl.Caller;
import muster.protocol.acl.Permissions;
import muster.protocol.view.ClusterState;
import org.apache.pekko.http.javadsl.model.ContentType;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.Uri;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/** A request that has found its route. Whatever a handler holds for it is released through {@link #onEnd}. */
public final class Request {
    private final HttpRequest http;
    private final Map<String, String> variables;
    private final Parameters parameters;
    private final ByteString body;
    private final Lifetime lifetime;
    private final Admission admission;
    private final Executor pool;
    private final Materializer materializer;
    private volatile Caller caller = Caller.UNCHECKED;
    private volatile Rule rule = Rule.OPEN;
    private volatile boolean filtered;
    private volatile @Nullable Fields json;

    public Request(
            HttpRequest http,
            Map<String, String> variables,
            Parameters parameters,
            ByteString body,
            Lifetime lifetime,
            Admission admission,
            Executor pool,
            Materializer materializer) {
        this.materializer = materializer;
        this.pool = pool;
        this.http = http;
        this.variables = variables;
        this.parameters = parameters;
        this.body = body;
        this.lifetime = lifetime;
        this.admission = admission;
    }

    /** A {@code GET} of another address, by the same caller and with the same headers. It must be {@linkplain #end ended}. */
    public Request sibling(Uri uri, RouteTable.Match match, Parameters itsParameters) {
        Lifetime own = lifetime.sibling();
        own.tab().routed("GET", match.route().pattern());
        HttpRequest get =
                HttpRequest.create().withUri(uri).addHeaders(http.getHeaders()).removeHeader("Accept");
        return new Request(
                get,
                match.variables(),
                itsParameters,
                ByteString.emptyByteString(),
                own,
                admission,
                pool,
                materializer);
    }

    public String method() {
        return http.method().value();
    }

    /** Still percent-encoded, as is {@link #rawQuery}. */
    public String rawPath() {
        return http.getUri().path();
    }

    public String rawQuery() {
        return http.getUri().rawQueryString().orElse("");
    }

    /** The decoded text that stands for one variable of the route's pattern. */
    public String path(String variable) {
        return requireNonNull(variables.get(variable), variable);
    }

    public Parameters parameters() {
        return parameters;
    }

    /** The header's value, or the empty string. */
    public String header(String name) {
        return header(http, name);
    }

    public static String header(HttpRequest http, String name) {
        return http.getHeader(name).map(HttpHeader::value).orElse("");
    }

    /** Notes who has been let in, and by which rule. */
    public void admit(Caller admitted, Rule by) {
        caller = admitted;
        lifetime.tab().admitted(admitted.actor());
        rule = by;
    }

    public Caller caller() {
        return caller;
    }

    /** The caller's permissions, for an answer that leaves out what they do not cover. It is outdated when they change. */
    public Permissions sight() {
        filtered = true;
        return caller.permissions();
    }

    public boolean isFiltered() {
        return filtered;
    }

    /** Judges the request by today's permissions, on what it names in a state of the past. */
    public void requirePermittedIn(ClusterState past) {
        ApiException.requirePermission(rule.allows(new Rule.Inquiry(this, caller, past, false)));
    }

    /** Ends the request's stream, and releases whatever is held for it. */
    public void end() {
        lifetime.end();
    }

    public boolean wantsEventStream() {
        return header("Accept").contains("text/event-stream");
    }

    /** The index after which a stream of server-sent events resumes. */
    public @Nullable Long lastEventId() {
        String id = header("Last-Event-ID");
        return id.isEmpty() ? null : Parameters.wholeNumber("Last-Event-ID", id);
    }

    public ByteString body() {
        return body;
    }

    /** The body as a JSON object. No body reads as an empty one. */
    public Fields json() {
        Fields parsed = json;
        if (parsed == null) {
            parsed = Fields.of(body.isEmpty() ? Json.object() : Json.parse(body));
            json = parsed;
        }
        return parsed;
    }

    /** The body as it arrives, for a route that {@linkplain Route#uploading takes an upload}. */
    public Source<ByteString, ?> upload() {
        return http.entity().getDataBytes();
    }

    /** Runs an {@linkplain #upload upload} into a sink. */
    public <T> T upload(Sink<ByteString, T> sink) {
        return upload().runWith(sink, materializer);
    }

    public Iterable<HttpHeader> headers() {
        return http.getHeaders();
    }

    /** The certificate that the caller has proved to be its own, if any. */
    public @Nullable X509Certificate certificate() {
        SSLSession session = lifetime.link().session();
        try {
            return session != null && session.getPeerCertificates()[0] instanceof X509Certificate own ? own : null;
        } catch (SSLPeerUnverifiedException e) {
            return null;
        }
    }

    /** The same result, on this port's pool: what follows must not run on the thread that completes {@code stage}. */
    public <T> CompletableFuture<T> resuming(CompletionStage<T> stage) {
        CompletableFuture<T> future = stage.toCompletableFuture();
        return future.isDone() ? future : future.whenCompleteAsync((value, failure) -> {}, pool);
    }

    /** The same on the connection's own thread, which saves a change of thread where little follows. */
    public <T> CompletableFuture<T> resumingInline(CompletionStage<T> stage) {
        CompletableFuture<T> future = stage.toCompletableFuture();
        return future.isDone() ? future : future.whenCompleteAsync((value, failure) -> {}, lifetime.link()::later);
    }

    /** Counts this request among those that wait, until it ends. Throws if too many do. */
    public void park() {
        if (lifetime.park()) {
            admission.park();
            Runnable letGo = lifetime.tab().hold();
            lifetime.holdPlace(() -> {
                admission.unpark();
                letGo.run();
            });
        }
    }

    /** Parks outside the limit, as a node's own calls do: no flood of queries may turn those away. */
    public void parkUncounted() {
        lifetime.park();
    }

    public ContentType contentType() {
        return http.entity().getContentType();
    }

    /** Runs once the answer is complete or the caller has left. */
    public void onEnd(Runnable cleanup) {
        lifetime.onEnd(cleanup);
    }
}
