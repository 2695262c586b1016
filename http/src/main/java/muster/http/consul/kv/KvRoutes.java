package muster.http.consul.kv;

import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.WRITE;

import com.fasterxml.jackson.databind.node.BooleanNode;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.http.consul.Conventions;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.nomad.Writes;
import muster.protocol.acl.Realm;
import muster.protocol.entity.Refusal;
import muster.protocol.kv.KvCommand;
import muster.protocol.kv.KvEntry;
import muster.protocol.kv.KvOperation;
import muster.protocol.kv.KvOperation.Verb;
import muster.protocol.schema.Bytes;

/** The routes under {@code /v1/kv/}. */
public final class KvRoutes {
    private static final String ROOT = "/kv";
    private static final Reply DONE = Reply.json(BooleanNode.TRUE);
    private static final Reply LOST = Reply.json(BooleanNode.FALSE);

    private final Conventions conventions;
    private final Writes writes;

    private KvRoutes(Conventions conventions, Writes writes) {
        this.conventions = conventions;
        this.writes = writes;
    }

    public static List<Route> of(Conventions conventions, Writes writes) {
        KvRoutes routes = new KvRoutes(conventions, writes);
        return Stream.of("/v1/kv", "/v1/kv/{key*}")
                .flatMap(pattern -> Stream.of(
                        Conventions.get(pattern, routes::get).needs(KvRoutes::mayRead),
                        Conventions.put(pattern, routes::put)
                                .taking("flags", "cas", "acquire", "release")
                                .inline()
                                .needs(KvRoutes::mayWrite),
                        Route.delete(pattern, routes::delete)
                                .taking("recurse", "cas")
                                .inline()
                                .needs(KvRoutes::mayDelete)))
                .toList();
    }

    private static boolean mayRead(Rule.Inquiry ask) {
        Parameters parameters = ask.request().parameters();
        return (Conventions.isOn(parameters, "keys") || Conventions.isOn(parameters, "recurse"))
                ? ask.may().allowsSomeUnder(Realm.KEY, keyOf(ask.request()), READ)
                : ask.may().allows(Realm.KEY, keyOf(ask.request()), READ);
    }

    private static boolean mayDelete(Rule.Inquiry ask) {
        return Conventions.isOn(ask.request().parameters(), "recurse")
                ? ask.may().allowsAllUnder(Realm.KEY, keyOf(ask.request()), WRITE)
                : mayWrite(ask);
    }

    private static boolean mayWrite(Rule.Inquiry ask) {
        return ask.may().allows(Realm.KEY, keyOf(ask.request()), WRITE);
    }

    private CompletionStage<Reply> get(Request request) {
        Parameters parameters = request.parameters();
        String key = keyOf(request);
        if (Conventions.isOn(parameters, "keys")) {
            // Consul also takes the misspelling that its first releases had.
            String separator = parameters.text(parameters.has("separator") ? "separator" : "seperator");
            return conventions.answer(request, new KvQueries.Names(key, separator, request.sight()), Reply::json);
        }
        if (Conventions.isOn(parameters, "recurse")) {
            return conventions.answer(request, new KvQueries.Tree(key, request.sight()), Reply::json);
        }
        if (!Conventions.isOn(parameters, "raw")) {
            return conventions.answer(request, new KvQueries.Listed(required(key)), Reply::json);
        }
        if (request.wantsEventStream()) {
            throw ApiException.badRequest("a raw value cannot be sent as server-sent events: leave out \"raw\"");
        }
        return conventions.answer(
                request,
                new KvQueries.Raw(required(key)),
                value -> Reply.text(200, value)
                        .with("X-Content-Type-Options", "nosniff")
                        .with("Content-Security-Policy", "sandbox"));
    }

    private CompletionStage<Reply> put(Request request) {
        Parameters parameters = request.parameters();
        String key = required(keyOf(request));
        requireFits("the value of key \"" + key + "\"", request.body().size());
        String condition = onlyOne(parameters, "cas", "acquire", "release");
        Verb verb = switch (condition) {
            case "cas" -> Verb.CAS;
            case "acquire" -> Verb.LOCK;
            case "release" -> Verb.UNLOCK;
            default -> Verb.SET;
        };
        return apply(
                request,
                new KvOperation(
                        verb,
                        key,
                        Bytes.copyOf(request.body().toArrayUnsafe()),
                        parameters.has("flags") ? unsigned(parameters, "flags") : 0,
                        verb == Verb.CAS ? unsigned(parameters, "cas") : 0,
                        verb == Verb.LOCK || verb == Verb.UNLOCK
                                ? SessionRoutes.checkedId(condition, parameters.text(condition))
                                : ""));
    }

    private CompletionStage<Reply> delete(Request request) {
        Parameters parameters = request.parameters();
        String key = keyOf(request);
        return apply(
                request,
                switch (onlyOne(parameters, "recurse", "cas")) {
                    case "recurse" -> KvOperation.of(Verb.DELETE_TREE, key);
                    case "cas" ->
                        new KvOperation(
                                Verb.DELETE_CAS, required(key), Bytes.EMPTY, 0, unsigned(parameters, "cas"), "");
                    default -> KvOperation.of(Verb.DELETE, required(key));
                });
    }

    private CompletionStage<Reply> apply(Request request, KvOperation operation) {
        return writes.attemptInline(request, KvCommand.Transact.of(operation)).thenApply(outcome -> {
            if (Writes.conflicts(outcome)) {
                return LOST;
            }
            if (outcome instanceof Refusal refusal && refusal.code() == Refusal.Code.NOT_FOUND) {
                // Libraries know a session that has ended by this status and message, and read a 404 as a missing key.
                throw new ApiException(500, refusal.message());
            }
            Writes.accepted(outcome);
            return DONE;
        });
    }

    /** From the path as it was sent, since a key's slashes count, even a last one. Leading ones do not. */
    private static String keyOf(Request request) {
        return keyAfter(ROOT, request);
    }

    public static String keyAfter(String root, Request request) {
        String path = request.rawPath();
        int start = path.indexOf(root) + root.length();
        while (path.startsWith("/", start)) {
            start++;
        }
        return checked("the key", URLDecoder.decode(path.substring(start).replace("+", "%2B"), StandardCharsets.UTF_8));
    }

    public static String checked(String field, String key) {
        if (key.length() > KvEntry.MOST_KEY_CHARACTERS) {
            throw ApiException.badRequest(
                    "%s is longer than %d characters".formatted(field, KvEntry.MOST_KEY_CHARACTERS));
        }
        return key;
    }

    static void requireFits(String what, long bytes) {
        if (bytes > KvEntry.MOST_VALUE_BYTES) {
            throw new ApiException(
                    413,
                    "%s is too large: %d bytes, and the limit is %d".formatted(what, bytes, KvEntry.MOST_VALUE_BYTES));
        }
    }

    private static String required(String key) {
        if (key.isEmpty()) {
            throw ApiException.badRequest("Missing key name");
        }
        return key;
    }

    /** Whichever of the parameters is given, or the empty string. */
    private static String onlyOne(Parameters parameters, String... names) {
        List<String> given = new ArrayList<>();
        for (String name : names) {
            if (Conventions.isOn(parameters, name)) {
                given.add(name);
            }
        }
        if (given.size() > 1) {
            throw ApiException.badRequest("Conflicting flags: " + String.join(" and ", given));
        }
        return given.isEmpty() ? "" : given.get(0);
    }

    public static long unsigned(Parameters parameters, String name) {
        try {
            return Long.parseUnsignedLong(parameters.text(name));
        } catch (NumberFormatException e) {
            throw parameters.invalid(name, "a whole number that is not negative and fits 64 bits");
        }
    }
}
