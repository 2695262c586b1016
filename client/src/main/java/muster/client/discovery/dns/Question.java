package muster.client.discovery.dns;

import java.util.List;
import java.util.Optional;
import muster.protocol.agent.Resolve;

/** What a name under {@code consul.} asks for. */
sealed interface Question {
    /** A node or a service, and the datacenter if one is named. */
    record Catalog(Resolve lookup, String datacenter) implements Question {}

    /** A name that spells its own address, as the target of an SRV record may. */
    record Spelled(String hex) implements Question {}

    /** Reads the labels before {@code consul}, which are in lower case. */
    static Optional<Question> of(List<String> labels) {
        int size = labels.size();
        for (int kind = size - 1; kind >= Math.max(1, size - 2); kind--) {
            List<String> subject = labels.subList(0, kind);
            String datacenter = kind == size - 1 ? "" : labels.get(size - 1);
            switch (labels.get(kind)) {
                case "service" -> {
                    return Optional.of(new Catalog(service(subject), datacenter));
                }
                case "node" -> {
                    return Optional.of(
                            new Catalog(new Resolve(Resolve.Kind.NODE, String.join(".", subject), ""), datacenter));
                }
                case "addr" -> {
                    return kind == 1 && subject.get(0).matches("[0-9a-f]{8}|[0-9a-f]{32}")
                            ? Optional.of(new Spelled(subject.get(0)))
                            : Optional.empty();
                }
                default -> {}
            }
        }
        // RFC 2782's form may leave out "service".
        return (size == 2 || size == 3) && isRfc2782(labels.subList(0, 2))
                ? Optional.of(new Catalog(service(labels.subList(0, 2)), size == 3 ? labels.get(2) : ""))
                : Optional.empty();
    }

    private static boolean isRfc2782(List<String> subject) {
        return subject.size() == 2 && subject.stream().allMatch(label -> label.startsWith("_"));
    }

    private static Resolve service(List<String> subject) {
        if (isRfc2782(subject)) {
            String tag = subject.get(1).substring(1);
            return new Resolve(Resolve.Kind.SERVICE, subject.get(0).substring(1), tag.equals("tcp") ? "" : tag);
        }
        int last = subject.size() - 1;
        return new Resolve(Resolve.Kind.SERVICE, subject.get(last), String.join(".", subject.subList(0, last)));
    }
}
