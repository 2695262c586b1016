package muster.cli.config;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.client.network.Subnets;
import muster.hcl.value.ValueException;

/** The two address templates that most of Nomad's configurations use, so that one file serves many machines. */
final class AddressTemplates {
    private static final Pattern TEMPLATE = Pattern.compile("\\{\\{\\s*(.*?)\\s*}}");
    private static final Pattern OF_INTERFACE = Pattern.compile("GetInterfaceIP\\s+[\"`]([\\w.:-]+)[\"`]");

    private AddressTemplates() {}

    static String expand(String text) {
        return TEMPLATE.matcher(text).replaceAll(template -> evaluate(template.group(1)));
    }

    static Optional<String> privateAddress() {
        return firstAddress(AddressTemplates::isUp, Subnets::isPrivate);
    }

    private static boolean isUp(NetworkInterface device) {
        try {
            return device.isUp();
        } catch (SocketException gone) {
            return false;
        }
    }

    private static String evaluate(String call) {
        if (call.equals("GetPrivateIP")) {
            return privateAddress().orElseThrow(() -> new ValueException("This machine has no private IPv4 address."));
        }
        Matcher named = OF_INTERFACE.matcher(call);
        if (!named.matches()) {
            throw new ValueException(
                    "This address template is not supported.",
                    "Use {{ GetPrivateIP }}, {{ GetInterfaceIP \"eth0\" }} or a plain address.");
        }
        return firstAddress(device -> device.getName().equals(named.group(1)), address -> true)
                .orElseThrow(() -> new ValueException("No interface \"" + named.group(1) + "\" has an IPv4 address."));
    }

    private static Optional<String> firstAddress(Predicate<NetworkInterface> device, Predicate<InetAddress> wanted) {
        try {
            return NetworkInterface.networkInterfaces()
                    .filter(device)
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> address instanceof Inet4Address && wanted.test(address))
                    .map(InetAddress::getHostAddress)
                    .findFirst();
        } catch (SocketException noInterfaces) {
            return Optional.empty();
        }
    }
}
