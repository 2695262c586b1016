package muster.hcl.function;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import muster.hcl.source.Diagnostic;
import muster.hcl.value.ValueException;

/** An IPv4 or IPv6 network: addresses of {@code bits} bits that share the first {@code prefix} with {@code first}. */
record Cidr(BigInteger first, int prefix, int bits) {
    private static final Pattern V4 = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})/(\\d{1,2})");
    private static final Pattern V6 = Pattern.compile("(\\p{XDigit}{0,4}:[\\p{XDigit}:.]{1,44})/(\\d{1,3})");
    private static final int V4_BITS = 32;
    private static final int V6_BITS = 128;

    Cidr {
        first = first.shiftRight(bits - prefix).shiftLeft(bits - prefix);
    }

    static Cidr parse(String text) {
        return parseV4(text)
                .or(() -> parseV6(text))
                .filter(network -> network.prefix <= network.bits)
                .orElseThrow(() -> new ValueException(
                        Diagnostic.quote(text) + " is not a network.", "Write it like 10.0.0.0/16 or fd00::/64."));
    }

    private static Optional<Cidr> parseV4(String text) {
        Matcher parts = V4.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        long address = 0;
        for (int group = 1; group <= 4; group++) {
            int octet = Integer.parseInt(parts.group(group));
            // Some tools read a leading zero as octal.
            if (octet > 0xFF || !parts.group(group).equals(Integer.toString(octet))) {
                return Optional.empty();
            }
            address = (address << 8) | octet;
        }
        return Optional.of(new Cidr(BigInteger.valueOf(address), Integer.parseInt(parts.group(5)), V4_BITS));
    }

    private static Optional<Cidr> parseV6(String text) {
        Matcher parts = V6.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        try {
            // The brackets make it a literal, which is never looked up.
            byte[] bytes = InetAddress.getByName("[" + parts.group(1) + "]").getAddress();
            BigInteger mapped = bytes.length == 4 ? BigInteger.valueOf(0xFFFFL << V4_BITS) : BigInteger.ZERO;
            return Optional.of(
                    new Cidr(new BigInteger(1, bytes).or(mapped), Integer.parseInt(parts.group(2)), V6_BITS));
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    BigInteger size() {
        return BigInteger.ONE.shiftLeft(bits - prefix);
    }

    String mask() {
        return text(BigInteger.ONE.shiftLeft(bits).subtract(size()));
    }

    Cidr narrowed(int newBits) {
        if (newBits > bits - prefix) {
            throw new ValueException(this + " has too few addresses to add " + newBits + " bits to its prefix.");
        }
        return new Cidr(first, prefix + newBits, bits);
    }

    /** The network of this size that holds an address. */
    Cidr movedTo(BigInteger address) {
        return new Cidr(address, prefix, bits);
    }

    String text(BigInteger address) {
        if (bits == V4_BITS) {
            return fields(address, 8).mapToObj(Integer::toString).collect(Collectors.joining("."));
        }
        String full = fields(address, 16).mapToObj(Integer::toHexString).collect(Collectors.joining(":", ":", ":"));
        for (int zeros = 8; zeros >= 2; zeros--) {
            String run = ":0".repeat(zeros) + ":";
            int at = full.indexOf(run);
            if (at >= 0) {
                int end = at + run.length();
                return full.substring(Math.min(1, at), at) + "::"
                        + full.substring(end, Math.max(end, full.length() - 1));
            }
        }
        return full.substring(1, full.length() - 1);
    }

    private IntStream fields(BigInteger address, int width) {
        return IntStream.rangeClosed(1, bits / width)
                .map(field -> address.shiftRight(bits - field * width).intValue() & ((1 << width) - 1));
    }

    @Override
    public String toString() {
        return text(first) + "/" + prefix;
    }
}
