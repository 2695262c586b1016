package muster.protocol.tls;

import static java.util.Objects.requireNonNullElse;

import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of which a peer's certificate must have one. Agents are named {@code ROLE.REGION.nomad}. */
public record PeerName(String description, Predicate<String> accepts) {
    public static final PeerName ANY = new PeerName("any name", name -> true);
    public static final PeerName ANY_SERVER =
            new PeerName("a server of any region", name -> name.matches("server\\..+\\.nomad"));

    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;
    private static final Pattern COMMON_NAME = Pattern.compile("(?:^|(?<!\\\\),)CN=([^,+\\\\]+)(?:$|,)");

    public static PeerName server(String region) {
        return exactly("server." + region + ".nomad");
    }

    public static PeerName client(String region) {
        return exactly("client." + region + ".nomad");
    }

    /** That name, or the wildcard that stands for its first label. */
    public static PeerName exactly(String expected) {
        String wildcard = expected.replaceFirst("^[^.]+\\.", "*.");
        return new PeerName(expected, name -> name.equalsIgnoreCase(expected) || name.equalsIgnoreCase(wildcard));
    }

    public PeerName or(PeerName other) {
        return new PeerName(description + " or " + other.description, accepts.or(other.accepts));
    }

    public boolean fits(X509Certificate certificate) {
        return equals(ANY) || namesOf(certificate).stream().anyMatch(accepts);
    }

    /** Its common name and its alternative names. */
    static SortedSet<String> namesOf(X509Certificate certificate) {
        SortedSet<String> names = new TreeSet<>();
        Matcher common =
                COMMON_NAME.matcher(certificate.getSubjectX500Principal().getName());
        if (common.find()) {
            names.add(common.group(1));
        }
        try {
            for (List<?> name : requireNonNullElse(certificate.getSubjectAlternativeNames(), List.<List<?>>of())) {
                if (name.get(0) instanceof Integer kind && (kind == DNS_NAME || kind == IP_ADDRESS)) {
                    names.add(String.valueOf(name.get(1)));
                }
            }
        } catch (CertificateParsingException e) {
            return Collections.emptySortedSet();
        }
        return names;
    }
}
