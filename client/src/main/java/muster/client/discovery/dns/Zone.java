package muster.client.discovery.dns;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.client.servers.Line;
import muster.protocol.agent.AgentRpc;
import muster.protocol.agent.Resolve;
import muster.protocol.agent.Resolve.Location;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.AAAARecord;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.Address;
import org.xbill.DNS.CNAMERecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Name;
import org.xbill.DNS.PTRRecord;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.ReverseMap;
import org.xbill.DNS.SOARecord;
import org.xbill.DNS.SRVRecord;
import org.xbill.DNS.TXTRecord;
import org.xbill.DNS.Type;

/** Answers for the names under {@code consul.} from the catalog. It also names the nodes at an IPv4 address. It refuses all else, and asks no other DNS server. */
public final class Zone {
    private static final Name DOMAIN = Name.fromConstantString("consul.");
    private static final Record SOA = new SOARecord(
            DOMAIN,
            DClass.IN,
            0,
            Name.fromConstantString("ns.consul."),
            Name.fromConstantString("hostmaster.consul."),
            1,
            3600,
            600,
            86_400,
            0);
    private static final int LONGEST_TEXT_BYTES = 255;
    private static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(2);
    private static final Pattern HOST_NAME = Pattern.compile("(?=.{1,200}$)[\\w-]{1,63}(\\.[\\w-]{1,63})*\\.?");

    /** One instance's part of a reply, which is sent whole or not at all. */
    record Entry(Record answer, @Nullable Record glue) {}

    record Finding(int code, List<Entry> entries) {
        static Finding of(int code) {
            return new Finding(code, List.of());
        }

        /** What lets a resolver tell "nothing there" from a referral. */
        Optional<Record> authority() {
            return entries.isEmpty() && isAuthoritative() ? Optional.of(SOA) : Optional.empty();
        }

        boolean isAuthoritative() {
            return code == Rcode.NOERROR || code == Rcode.NXDOMAIN;
        }
    }

    private final String datacenter;
    private final Line servers;
    private final String token;

    public Zone(String datacenter, Line servers, String token) {
        this.token = token;
        this.datacenter = datacenter;
        this.servers = servers;
    }

    /** An alias for another of our names is followed once, since nobody else could. */
    Finding find(Record question) {
        Finding found = findDirectly(question);
        if (found.entries().size() != 1
                || !(found.entries().get(0).answer() instanceof CNAMERecord alias)
                || !alias.getTarget().subdomain(DOMAIN)) {
            return found;
        }
        Finding behind = findDirectly(Record.newRecord(alias.getTarget(), question.getType(), DClass.IN));
        return new Finding(
                found.code(),
                Stream.concat(found.entries().stream(), behind.entries().stream())
                        .toList());
    }

    private Finding reverse(Name name) {
        try {
            String address = ReverseMap.fromName(name).getHostAddress();
            List<Entry> names = servers
                    .call(AgentRpc.RESOLVE, new Resolve(Resolve.Kind.ADDRESS, address, ""), LOOKUP_TIMEOUT)
                    .locations()
                    .stream()
                    .flatMap(location -> host(location.node() + ".node." + suffix()).stream())
                    .map(node -> new Entry(new PTRRecord(name, DClass.IN, 0, node), null))
                    .toList();
            return new Finding(names.isEmpty() ? Rcode.REFUSED : Rcode.NOERROR, names);
        } catch (UnknownHostException notAnAddress) {
            return Finding.of(Rcode.REFUSED);
        } catch (IOException e) {
            return Finding.of(Rcode.SERVFAIL);
        }
    }

    private Finding findDirectly(Record question) {
        Name name = question.getName();
        if (question.getType() == Type.PTR && !name.subdomain(DOMAIN)) {
            return reverse(name);
        }
        if (!name.subdomain(DOMAIN) || (question.getDClass() != DClass.IN && question.getDClass() != DClass.ANY)) {
            return Finding.of(Rcode.REFUSED);
        }
        List<String> labels = IntStream.range(0, name.labels() - DOMAIN.labels())
                .mapToObj(label -> name.getLabelString(label).toLowerCase(Locale.ROOT))
                .toList();
        if (labels.isEmpty()) {
            return new Finding(
                    Rcode.NOERROR, question.getType() == Type.SOA ? List.of(new Entry(SOA, null)) : List.of());
        }
        Question asked = Question.of(labels).orElse(null);
        try {
            if (asked instanceof Question.Catalog catalog) {
                return search(question, catalog);
            }
            if (asked instanceof Question.Spelled spelled) {
                return addresses(
                        question,
                        Stream.of(InetAddress.getByAddress(HexFormat.of().parseHex(spelled.hex()))
                                .getHostAddress()));
            }
        } catch (IOException e) {
            return Finding.of(Rcode.SERVFAIL);
        }
        // Names lie below these, and a resolver that walks down label by label would stop at NXDOMAIN.
        boolean inner = labels.size() <= 2
                && Set.of("service", "node", "addr", datacenter.toLowerCase(Locale.ROOT))
                        .contains(labels.get(0));
        return Finding.of(inner ? Rcode.NOERROR : Rcode.NXDOMAIN);
    }

    private Finding search(Record question, Question.Catalog asked) throws IOException {
        // There is one catalog, for which this agent's datacenter stands.
        if (!asked.datacenter().isEmpty() && !asked.datacenter().equalsIgnoreCase(datacenter)) {
            return Finding.of(Rcode.NXDOMAIN);
        }
        List<Location> found =
                new ArrayList<>(servers.call(AgentRpc.RESOLVE, asked.lookup().with(token), LOOKUP_TIMEOUT)
                        .locations());
        if (found.isEmpty()) {
            return Finding.of(Rcode.NXDOMAIN);
        }
        Collections.shuffle(found);
        if (question.getType() == Type.TXT) {
            return new Finding(
                    Rcode.NOERROR,
                    found.get(0).nodeMeta().entrySet().stream()
                            .map(pair -> (pair.getKey() + "=" + pair.getValue()).replace("\\", "\\\\"))
                            .filter(text -> Bytes.utf8(text).size() <= LONGEST_TEXT_BYTES)
                            .map(text -> new Entry(new TXTRecord(question.getName(), DClass.IN, 0, text), null))
                            .toList());
        }
        if (question.getType() == Type.SRV && asked.lookup().kind() == Resolve.Kind.SERVICE) {
            return new Finding(
                    Rcode.NOERROR,
                    found.stream()
                            .flatMap(location -> srv(question.getName(), location).stream())
                            .distinct()
                            .toList());
        }
        return addresses(question, found.stream().map(Zone::addressOf));
    }

    private static String addressOf(Location location) {
        return location.address().isEmpty() ? location.nodeAddress() : location.address();
    }

    /** An address that is a host name becomes an alias, which must stand alone, so it is given only as a last resort. */
    private static Finding addresses(Record question, Stream<String> addresses) {
        int type = question.getType();
        List<String> all = addresses.distinct().toList();
        List<Record> numeric = all.stream()
                .flatMap(address -> numeric(address).stream())
                .map(address -> record(question.getName(), address))
                .toList();
        Stream<Record> records = numeric.isEmpty()
                ? all.stream()
                        .flatMap(host -> host(host).stream())
                        .limit(1)
                        .map(host -> new CNAMERecord(question.getName(), DClass.IN, 0, host))
                : numeric.stream().filter(record -> type == Type.ANY || type == record.getType());
        return new Finding(
                Rcode.NOERROR, records.map(record -> new Entry(record, null)).toList());
    }

    private Optional<Entry> srv(Name name, Location location) {
        String address = addressOf(location);
        Optional<InetAddress> numeric = numeric(address);
        return numeric.map(ip -> nameOf(location, ip))
                .orElseGet(() -> host(address))
                .map(target -> new Entry(
                        new SRVRecord(name, DClass.IN, 0, 1, location.weight(), location.port(), target),
                        numeric.map(ip -> record(target, ip)).orElse(null)));
    }

    private String suffix() {
        return (datacenter.matches("[\\w-]{1,63}") ? datacenter + "." : "") + DOMAIN;
    }

    private Optional<Name> nameOf(Location location, InetAddress address) {
        String suffix = suffix();
        Optional<Name> ofNode = addressOf(location).equals(location.nodeAddress())
                ? host(location.node() + ".node." + suffix)
                : Optional.empty();
        return ofNode.or(() -> host(HexFormat.of().formatHex(address.getAddress()) + ".addr." + suffix));
    }

    private static Optional<Name> host(String text) {
        return HOST_NAME.matcher(text).matches()
                ? Optional.of(Name.fromConstantString(text.endsWith(".") ? text : text + "."))
                : Optional.empty();
    }

    /** Never looks a name up. */
    private static Optional<InetAddress> numeric(String text) {
        try {
            return Optional.of(Address.getByAddress(text));
        } catch (UnknownHostException notNumeric) {
            return Optional.empty();
        }
    }

    private static Record record(Name name, InetAddress address) {
        return address instanceof Inet4Address
                ? new ARecord(name, DClass.IN, 0, address)
                : new AAAARecord(name, DClass.IN, 0, address);
    }
}
