package muster.cli.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.hcl.job.FieldValues;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import muster.protocol.spec.ConfigValue;

/** The kinds of value that settings take. */
final class Readers {
    /** In place of a port. */
    static final int OFF = -1;

    private static final int HIGHEST_PORT = 65_535;
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,10}) ?([kmgt]?)(i?)b?");

    private Readers() {}

    static Function<Value, Integer> between(int least, int most) {
        return value -> {
            int number = value.asInt();
            if (number < least || number > most) {
                throw value.unsuitable(
                        most == Integer.MAX_VALUE ? "at least " + least : "a number from " + least + " to " + most);
            }
            return number;
        };
    }

    static Function<Value, Integer> atLeast(int least) {
        return between(least, Integer.MAX_VALUE);
    }

    static int port(Value value) {
        return between(1, HIGHEST_PORT).apply(value);
    }

    static int portOrOff(Value value) {
        return value.asInt() == OFF ? OFF : port(value);
    }

    /** A list of objects, for a decoder that refuses with {@link IllegalArgumentException}. */
    static <T> Function<Value, List<T>> each(Function<ConfigValue, T> decoder) {
        return value -> {
            try {
                return value.asList().stream()
                        .map(FieldValues::config)
                        .map(decoder)
                        .toList();
            } catch (IllegalArgumentException e) {
                throw new ValueException(
                        e.getMessage() + (String.valueOf(e.getMessage()).endsWith("?") ? "" : "."));
            }
        };
    }

    static double percentage(Value value) {
        double number = value.asNumber().doubleValue();
        if (number < 0 || number > 100) {
            throw value.unsuitable("a percentage from 0 to 100");
        }
        return number;
    }

    static double rate(Value value) {
        if (value.asNumber().signum() <= 0) {
            throw value.unsuitable("a number above 0");
        }
        return value.asNumber().doubleValue();
    }

    static int byteCount(Value value) {
        if (size(value) > Integer.MAX_VALUE) {
            throw value.unsuitable("a size such as \"512KiB\" or \"1M\"");
        }
        return (int) size(value);
    }

    /** Such as "1M" or "512KiB". */
    static long size(Value value) {
        Matcher size = SIZE.matcher(value.asString());
        if (!size.matches()) {
            throw value.unsuitable("a size such as \"512KiB\" or \"1M\"");
        }
        int power = " kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT));
        return (long) (Long.parseLong(size.group(1)) * Math.pow(size.group(3).isEmpty() ? 1000 : 1024, power));
    }

    static Duration spanOrZero(Value value) {
        return value.asString().matches("0+[smh]?") ? Duration.ZERO : span(value);
    }

    static Duration span(Value value) {
        return Spans.parse(value.asString())
                .filter(span -> !span.isZero())
                .orElseThrow(() -> value.unsuitable("a duration above zero, such as \"30s\" or \"1h30m\""));
    }

    static Function<Value, String> matching(String pattern, String description) {
        return value -> {
            if (!value.asString().matches(pattern)) {
                throw value.unsuitable(description);
            }
            return value.asString();
        };
    }

    static <E extends Enum<E>> Function<Value, E> oneOf(Class<E> type) {
        return value -> EnumSet.allOf(type).stream()
                .filter(choice -> choice.name().equalsIgnoreCase(value.asString()))
                .findFirst()
                .orElseThrow(() -> value.unsuitable("one of " + EnumSet.allOf(type)));
    }

    static Path path(Value value) {
        if (value.asString().contains("\0")) {
            throw value.unsuitable("a path");
        }
        return Path.of(value.asString()).toAbsolutePath().normalize();
    }

    static Endpoint endpoint(Value value) {
        return Endpoint.parse(AddressTemplates.expand(value.asString()))
                .orElseThrow(() -> value.unsuitable("an address such as \"10.0.0.1\" or \"10.0.0.1:4647\""));
    }

    static String host(Value value) {
        Endpoint endpoint = endpoint(value);
        if (endpoint.port().isPresent()) {
            throw new ValueException("Expected an address without a port.", "Ports go in the ports block.");
        }
        return endpoint.host();
    }

    static List<Endpoint> endpoints(Value value) {
        return value.asList().stream().map(Readers::endpoint).toList();
    }

    static String portRanges(Value value) {
        String text = value.asString().replace(" ", "");
        for (String range : text.split(",", -1)) {
            String[] ends = range.split("-", -1);
            if (!range.matches("\\d{1,5}(-\\d{1,5})?")
                    || port(Value.of(ends[0])) > port(Value.of(ends[ends.length - 1]))) {
                throw value.unsuitable("ports such as \"22,80,8500-8600\"");
            }
        }
        return text;
    }

    static SortedMap<String, String> texts(Value value) {
        SortedMap<String, String> texts = new TreeMap<>();
        value.asMap().forEach((name, entry) -> texts.put(name, entry.asString()));
        return Collections.unmodifiableSortedMap(texts);
    }
}
