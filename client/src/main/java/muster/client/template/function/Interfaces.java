package muster.client.template.function;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import muster.client.network.Subnets;
import muster.client.template.language.Budget;
import muster.client.template.language.Delimiters;
import muster.client.template.language.GoTemplate;
import muster.client.template.language.Library;
import muster.client.template.language.TemplateException;
import muster.client.template.value.Nil;
import muster.client.template.value.Printf;
import muster.client.template.value.Quoting;
import muster.client.template.value.Struct;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;

/** The {@code sockaddr} function, whose argument is a pipeline that picks among this machine's addresses. */
final class Interfaces {
    private static final String TYPE = "IfAddr";
    private static final int LONGEST_PIPELINE = 4096;
    private static final long MOST_STEPS = 10_000;

    private Interfaces() {}

    static String evaluate(String pipeline) {
        if (pipeline.length() > LONGEST_PIPELINE) {
            throw new ValueException("the pipeline is longer than %d characters".formatted(LONGEST_PIPELINE));
        }
        try {
            return GoTemplate.parse("{{ " + pipeline + " }}", Delimiters.USUAL)
                    .render(
                            Nil.NIL,
                            functions(addresses()),
                            false,
                            new Budget(Duration.ofSeconds(10), MOST_STEPS, 1 << 20));
        } catch (TemplateException | SocketException e) {
            throw new ValueException(String.valueOf(e.getMessage()).replaceFirst("^line \\d+: ", ""));
        }
    }

    private static Library functions(List<Object> all) {
        List<Object> reachable = where(all, "flags", "up|forwardable", true);
        List<Object> privates = where(reachable, "flags", "private", true);
        List<Object> publics = where(reachable, "flags", "private", false);
        Library library = new Library(null);
        library.add("GetAllInterfaces", 0, none -> all);
        library.add("GetPrivateInterfaces", 0, none -> privates);
        library.add("GetPublicInterfaces", 0, none -> publics);
        library.add("GetPrivateIP", 0, none -> joined(privates, "address", "", 1));
        library.add("GetPublicIP", 0, none -> joined(publics, "address", "", 1));
        library.add("GetPrivateIPs", 0, none -> joined(privates, "address", " ", all.size()));
        library.add("GetPublicIPs", 0, none -> joined(publics, "address", " ", all.size()));
        library.add(
                "GetInterfaceIP", 1, call -> joined(where(reachable, "name", call.text(0), true), "address", "", 1));
        library.add(
                "GetInterfaceIPs",
                1,
                call -> joined(where(all, "name", call.text(0), true), "address", " ", all.size()));
        library.add("include", 3, call -> where(call.list(2), call.text(0), call.text(1), true));
        library.add("exclude", 3, call -> where(call.list(2), call.text(0), call.text(1), false));
        library.add(
                "limit",
                2,
                call -> call.list(1).stream().limit(Math.max(0, call.small(0))).toList());
        library.add(
                "offset",
                2,
                call -> call.list(1).stream().skip(Math.max(0, call.small(0))).toList());
        library.add(
                "attr",
                2,
                call -> joined(call.get(1) instanceof Struct ? call.from(1) : call.list(1), call.text(0), "", 1));
        library.add("join", 3, call -> joined(call.list(2), call.text(0), call.text(1), all.size()));
        return library;
    }

    /** IPv4 first, then in the order of the interfaces. */
    private static List<Object> addresses() throws SocketException {
        List<Object> all = new ArrayList<>();
        for (NetworkInterface device : NetworkInterface.networkInterfaces()
                .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                .toList()) {
            for (InterfaceAddress assigned : device.getInterfaceAddresses()) {
                InetAddress address = assigned.getAddress();
                all.add(new Struct(TYPE)
                        .with("name", device.getName())
                        .with("address", address.getHostAddress().replaceFirst("%.*", ""))
                        .with("type", address instanceof Inet4Address ? "IPv4" : "IPv6")
                        .with("mask_bits", (long) assigned.getNetworkPrefixLength())
                        .with("flags", flags(device, address)));
            }
        }
        all.sort(Comparator.comparing(address -> attribute(address, "type")));
        return all;
    }

    private static String flags(NetworkInterface device, InetAddress address) throws SocketException {
        return (device.isUp() ? "up" : "down")
                + (address.isLoopbackAddress()
                        ? "|loopback"
                        : address.isLinkLocalAddress() ? "|link-local unicast" : "|forwardable")
                + (device.supportsMulticast() ? "|multicast" : "")
                + (device.isPointToPoint() ? "|point-to-point" : "")
                + (Subnets.isPrivate(address) ? "|private" : "");
    }

    private static List<Object> where(List<Object> addresses, String selector, String wanted, boolean matching) {
        return addresses.stream()
                .filter(address -> matches(address, selector, wanted) == matching)
                .toList();
    }

    private static boolean matches(Object address, String selector, String wanted) {
        List<String> several = List.of(wanted.toLowerCase(Locale.ROOT).split("\\|", -1));
        return switch (selector.toLowerCase(Locale.ROOT)) {
            case "name", "address" ->
                RegexFunctions.matcher(wanted, attribute(address, selector)).find();
            case "type" ->
                several.contains("ip")
                        || several.contains(attribute(address, "type").toLowerCase(Locale.ROOT));
            case "flag", "flags" ->
                List.of(attribute(address, "flags").split("\\|", -1)).containsAll(several);
            case "size" -> several.contains(attribute(address, "mask_bits"));
            case "network" ->
                several.stream().anyMatch(network -> inNetwork(network, literal(attribute(address, "address"))));
            default ->
                throw new ValueException(
                        "addresses can be selected by name, address, type, flags, size or network, not by "
                                + Quoting.quote(selector));
        };
    }

    private static boolean inNetwork(String network, InetAddress address) {
        literal(network.split("/", 2)[0]);
        return Subnets.contains(network, address);
    }

    private static InetAddress literal(String address) {
        return Subnets.literal(address)
                .orElseThrow(() -> new ValueException(Quoting.quote(address) + " is no IP address"));
    }

    private static String attribute(Object address, String name) {
        if (address instanceof Struct struct) {
            return Values.text(struct.field(name.toLowerCase(Locale.ROOT)));
        }
        throw new ValueException("a value of type %s is no address".formatted(Values.typeName(address)));
    }

    private static String joined(List<Object> addresses, String name, String separator, int most) {
        return Printf.join(
                separator,
                addresses.stream()
                        .limit(most)
                        .map(address -> attribute(address, name))
                        .toList());
    }
}
