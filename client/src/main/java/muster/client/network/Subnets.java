package muster.client.network;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;

/** Tells which ranges an address is in. It never looks a name up. */
public final class Subnets {
    private Subnets() {}

    /** Empty for text that is no IP address. */
    public static Optional<InetAddress> literal(String text) {
        try {
            if (text.contains(":")) {
                return Optional.of(InetAddress.getByName(text.startsWith("[") ? text : "[" + text + "]"));
            }
            return text.matches("((25[0-5]|2[0-4]\\d|1?\\d?\\d)(\\.(?!$)|$)){4}")
                    ? Optional.of(InetAddress.getByName(text))
                    : Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    /** The range is an address, with or without a prefix length. Any other text contains nothing. */
    public static boolean contains(String range, InetAddress address) {
        String[] parts = range.split("/", 2);
        byte[] base = literal(parts[0]).map(InetAddress::getAddress).orElse(new byte[0]);
        byte[] bytes = address.getAddress();
        int hostBits =
                parts.length == 2 && parts[1].matches("\\d{1,3}") ? base.length * 8 - Integer.parseInt(parts[1]) : 0;
        return base.length == bytes.length
                && new BigInteger(1, base).xor(new BigInteger(1, bytes)).bitLength() <= hostBits;
    }

    public static boolean isPrivate(InetAddress address) {
        return address.isSiteLocalAddress() || contains("100.64.0.0/10", address) || contains("fc00::/7", address);
    }
}
