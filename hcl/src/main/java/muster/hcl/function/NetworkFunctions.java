package muster.hcl.function;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

final class NetworkFunctions {
    private static final int STEPS = 20;

    private NetworkFunctions() {}

    static List<Builtin> all() {
        return List.of(
                Builtin.of("cidrhost", 2, NetworkFunctions::host),
                Builtin.of(
                        "cidrnetmask",
                        1,
                        arguments -> Value.of(network(arguments).mask())),
                Builtin.of("cidrsubnet", 3, NetworkFunctions::subnet),
                Builtin.atLeast("cidrsubnets", 1, NetworkFunctions::subnets));
    }

    private static Cidr network(Arguments arguments) {
        arguments.budget().spend((long) STEPS * arguments.count());
        return Cidr.parse(arguments.string(0));
    }

    /** A negative number counts back from the end of the network. */
    private static Value host(Arguments arguments) {
        Cidr network = network(arguments);
        BigInteger number = arguments.as(1, Value::asWholeNumber);
        BigInteger offset = number.signum() < 0 ? network.size().add(number) : number;
        if (offset.signum() < 0 || offset.compareTo(network.size()) >= 0) {
            throw new ValueException(network + " has no host number " + number + ".");
        }
        return Value.of(network.text(network.first().add(offset)));
    }

    private static Value subnet(Arguments arguments) {
        Cidr network = network(arguments);
        Cidr first = network.narrowed(arguments.natural(1));
        BigInteger number = arguments.as(2, Value::asWholeNumber);
        return Value.of(within(
                        network, first.movedTo(first.first().add(first.size().multiply(number))))
                .toString());
    }

    /** Consecutive subnets, each starting at the next address that suits its size. */
    private static Value subnets(Arguments arguments) {
        Cidr network = network(arguments);
        BigInteger free = network.first();
        List<String> subnets = new ArrayList<>();
        for (int newBits : arguments.from(1, arguments::natural)) {
            Cidr shape = network.narrowed(newBits);
            Cidr subnet = within(network, shape.movedTo(free.add(shape.size()).subtract(BigInteger.ONE)));
            subnets.add(subnet.toString());
            free = subnet.first().add(subnet.size());
        }
        return Sequence.ofStrings(subnets);
    }

    private static Cidr within(Cidr network, Cidr subnet) {
        if (!network.movedTo(subnet.first()).equals(network)) {
            throw new ValueException(network + " has no room for that /" + subnet.prefix() + " subnet.");
        }
        return subnet;
    }
}
