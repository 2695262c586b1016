package muster.cli.api;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;

/** Turns the start of an id into the one object it stands for. */
public final class Lookup {
    private static final int MOST_SHOWN = 20;
    private static final int UUID_LENGTH = 36;

    private Lookup() {}

    /** An object's id, and the API in its namespace. */
    public record Found(String id, Api api, Route route) {}

    record Candidate(String id, String namespace, String parentId, String name, String status) {}

    /** Asks before something is done to an object that was named by less than its whole id. */
    public static void confirm(Found found, String typed, String deed, boolean yes, Terminal terminal) {
        String id = Words.printable(found.id());
        if (!yes
                && !found.id().equals(typed)
                && !terminal.confirms("%s \"%s\"?".formatted(Words.printable(deed), id))) {
            throw new CommandFailure("left \"%s\" alone: give its whole id, or -yes".formatted(id));
        }
    }

    /** The one of these names that a prefix stands for. A whole name wins over the longer ones that it begins. */
    public static String among(String kind, String prefix, Stream<String> names) {
        List<String> matches = names.filter(name -> name.startsWith(prefix)).toList();
        if (matches.size() != 1 && !matches.contains(prefix)) {
            throw new CommandFailure(
                    matches.isEmpty()
                            ? "no %s starts with \"%s\"".formatted(kind, prefix)
                            : "more than one %s starts with \"%s\": %s"
                                    .formatted(
                                            kind,
                                            prefix,
                                            String.join(
                                                    ", ", matches.subList(0, Math.min(MOST_SHOWN, matches.size())))));
        }
        return matches.size() == 1 ? matches.get(0) : prefix;
    }

    /** A whole id is taken as it is, since its owner may not be allowed to list. */
    public static String wholeUuid(Api api, String kind, Route list, String field, String typed) {
        return typed.length() >= UUID_LENGTH
                ? typed
                : among(
                        kind,
                        typed,
                        api.get(list)
                                .json()
                                .valueStream()
                                .map(each -> each.path(field).asText()));
    }

    /** A name wins over the start of an id, and a node that is up over earlier ones of its name. */
    public static Found node(Api api, String typed) {
        List<Candidate> nodes = api.get(Route.of("nodes")).asList(Candidate.class);
        List<Candidate> named =
                nodes.stream().filter(node -> node.name().equals(typed)).toList();
        List<Candidate> up =
                named.stream().filter(node -> !node.status().equals("down")).toList();
        if (!named.isEmpty()) {
            return only(api, "node", typed, up.isEmpty() ? named : up);
        }
        String prefix = typed.toLowerCase(Locale.ROOT);
        List<Candidate> matches = nodes.stream()
                .filter(node -> prefix.length() > 1 && node.id().startsWith(prefix))
                .toList();
        if (matches.isEmpty()) {
            throw new CommandFailure("no node has the name \"%s\", or an id that starts so".formatted(typed));
        }
        return only(api, "node", typed, matches);
    }

    /** A job's whole id wins over the longer ids that it begins. */
    public static Found job(Api api, String prefix) {
        return job(api, prefix, job -> true);
    }

    /** Leaves out launched and dispatched jobs, whose ids all begin with their parent's. */
    public static Found parentJob(Api api, String prefix) {
        return job(api, prefix, job -> job.parentId().isEmpty());
    }

    private static Found job(Api api, String prefix, Predicate<Candidate> wanted) {
        if (prefix.isBlank()) {
            throw new CommandFailure("the job's name is empty");
        }
        List<Candidate> matches = candidates(api, Route.of("jobs").with("prefix", prefix), prefix).stream()
                .filter(wanted)
                .toList();
        List<Candidate> exact =
                matches.stream().filter(job -> job.id().equals(prefix)).toList();
        return only(api, "job", prefix, exact.isEmpty() ? matches : exact);
    }

    /** For a {@code kind} of {@code allocation}, {@code evaluation} or {@code deployment} */
    public static Found byUuid(Api api, String kind, String typed) {
        String prefix = typed.toLowerCase(Locale.ROOT);
        if (!prefix.matches("[0-9a-f]{2}[0-9a-f-]{0,34}")) {
            throw new CommandFailure(
                    "\"%s\" is no %s id: give at least its first two hexadecimal digits".formatted(typed, kind));
        }
        return only(
                api, kind, prefix, candidates(api, Route.of(kind + "s").with("prefix", wholeBytes(prefix)), prefix));
    }

    /** The API searches ids by the byte, so an odd digit is matched here. */
    private static String wholeBytes(String prefix) {
        String digits = prefix.replaceAll("-+$", "");
        boolean odd = digits.replace("-", "").length() % 2 == 1;
        return odd ? digits.substring(0, digits.length() - 1).replaceAll("-+$", "") : digits;
    }

    private static List<Candidate> candidates(Api api, Route search, String prefix) {
        return api.get(search).asList(Candidate.class).stream()
                .filter(candidate -> candidate.id().startsWith(prefix))
                .toList();
    }

    private static Found only(Api api, String kind, String prefix, List<Candidate> matches) {
        if (matches.isEmpty()) {
            throw new CommandFailure("no %s has an id that starts with \"%s\"".formatted(kind, prefix));
        }
        if (matches.size() > 1) {
            Table table = Table.of(matches.subList(0, Math.min(MOST_SHOWN, matches.size())))
                    .column("ID", Candidate::id)
                    .columnIf(
                            matches.stream().anyMatch(each -> !each.namespace().isEmpty()),
                            "Namespace",
                            Candidate::namespace)
                    .table();
            throw new CommandFailure("\"%s\" matches %d %ss:\n\n%s".formatted(prefix, matches.size(), kind, table));
        }
        Candidate match = matches.get(0);
        return new Found(match.id(), api.in(match.namespace()), Route.of(kind, match.id()));
    }
}
