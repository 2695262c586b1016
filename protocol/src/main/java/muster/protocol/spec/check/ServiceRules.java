package muster.protocol.spec.check;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Copyable.Accessor;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.service.Check;
import muster.protocol.spec.service.CheckRestart;
import muster.protocol.spec.service.Service;

/** What makes a {@code service} block and its checks valid. */
final class ServiceRules {
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{[^}]*}");
    private static final Pattern NAME = Pattern.compile("(?i)[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");
    private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final List<String> ON_UPDATE = List.of("require_healthy", "ignore_warnings", "ignore");
    private static final List<String> ADDRESS_MODES = List.of("auto", "host", "driver", "alloc", "alloc_ipv6");
    private static final int HIGHEST_NUMBER = 65_535;

    private ServiceRules() {}

    static void services(Place<GroupSpec> at) {
        GroupSpec group = at.value();
        at.distinct(GroupSpec::services, keys(group.services()));
        at.each(GroupSpec::services, service -> service(service, group));
        at.each(GroupSpec::tasks, task -> {
            task.distinct(TaskSpec::services, keys(task.value().services()));
            task.each(TaskSpec::services, service -> service(service, group));
        });
    }

    private static Stream<String> keys(List<Service> services) {
        return services.stream()
                .map(service ->
                        service.name() + (service.portLabel().isEmpty() ? "" : " on port " + service.portLabel()));
    }

    private static void service(Place<Service> at, GroupSpec group) {
        Service service = at.value();
        at.require(
                NAME.matcher(REFERENCE.matcher(service.name()).replaceAll("x")).matches(),
                Service::name,
                "must be a DNS label, of up to 63 letters, digits and inner hyphens, not "
                        + Wording.quote(service.name()));
        at.oneOf(Service::provider, List.of("consul", "nomad"));
        at.oneOf(Service::onUpdate, ON_UPDATE);
        addressMode(at, Service::addressMode, group);
        at.require(
                service.address().isEmpty() || service.addressMode().matches("|auto"),
                Service::addressMode,
                "must be \"auto\" when address is set");
        port(at, Service::portLabel, group);
        task(at, Service::taskName, group);
        at.block(Service::weights, weights -> {
            weights.between(Service.Weights::passing, 1, HIGHEST_NUMBER);
            weights.between(Service.Weights::warning, 1, HIGHEST_NUMBER);
        });
        at.each(Service::checks, check -> check(check, service, group));
    }

    private static <R extends Record> void addressMode(Place<R> at, Accessor<R, String> field, GroupSpec group) {
        if (at.isSet(field)) {
            at.oneOf(field, ADDRESS_MODES);
        }
        String mode = field.present(at.value());
        at.require(!mode.equals("alloc_ipv6"), field, "Muster does not support address mode \"alloc_ipv6\"");
        at.require(
                !mode.equals("alloc") || group.networks().stream().anyMatch(Network::isolates),
                field,
                "\"alloc\" needs a group network in bridge or cni mode");
    }

    private static <R extends Record> void port(Place<R> at, Accessor<R, String> field, GroupSpec group) {
        String label = field.present(at.value());
        boolean number = label.matches("[0-9]{1,5}") && Integer.parseInt(label) <= HIGHEST_NUMBER;
        boolean declared = Stream.concat(
                        Stream.of(group.networks()),
                        group.tasks().stream().map(task -> task.resources().networks()))
                .flatMap(GroupRules::portLabels)
                .anyMatch(label::equals);
        at.require(
                label.isEmpty()
                        || number
                        || declared
                        || REFERENCE.matcher(label).find(),
                field,
                "names no port of the group's network: " + Wording.quote(label));
    }

    private static <R extends Record> void task(Place<R> at, Accessor<R, String> field, GroupSpec group) {
        String name = field.present(at.value());
        at.require(
                name.isEmpty() || group.task(name) != null,
                field,
                "names no task of the group: " + Wording.quote(name));
    }

    private static void check(Place<Check> at, Service service, GroupSpec group) {
        Check check = at.value();
        switch (check.type().toLowerCase(Locale.ROOT)) {
            case "http" -> {
                needsPort(at, service);
                http(at);
            }
            case "tcp", "grpc" -> needsPort(at, service);
            case "script" -> {
                at.required(Check::command);
                at.require(
                        !check.taskName().isEmpty() || group.tasks().size() == 1,
                        Check::taskName,
                        "is required, to say where the script runs");
            }
            default -> at.oneOf(Check::type, List.of("http", "tcp", "script"));
        }
        at.notShorter(Check::interval, SHORTEST);
        at.notShorter(Check::timeout, SHORTEST);
        at.oneOf(Check::onUpdate, ON_UPDATE);
        if (at.isSet(Check::initialStatus)) {
            at.oneOf(Check::initialStatus, List.of("passing", "warning", "critical"));
        }
        at.atLeast(Check::successBeforePassing, 0);
        at.atLeast(Check::failuresBeforeWarning, 0);
        at.atLeast(Check::failuresBeforeCritical, 0);
        addressMode(at, Check::addressMode, group);
        port(at, Check::portLabel, group);
        if (!check.taskName().equals(service.taskName())) {
            task(at, Check::taskName, group);
        }
        at.block(Check::checkRestart, restart -> {
            restart.atLeast(CheckRestart::limit, 0);
            restart.notShorter(CheckRestart::grace, Duration.ZERO);
        });
    }

    private static void needsPort(Place<Check> at, Service service) {
        at.require(
                !(at.value().portLabel().isEmpty() && service.portLabel().isEmpty()),
                Check::portLabel,
                "is required, since the service has no port");
    }

    private static void http(Place<Check> at) {
        Check check = at.value();
        at.required(Check::path);
        at.require(!check.path().matches("(?s)\\w+://.*"), Check::path, "must be a path, not a whole URL");
        if (at.isSet(Check::protocol)) {
            at.oneOf(Check::protocol, List.of("http", "https"));
        }
        at.require(
                check.method().isEmpty() || TOKEN.matcher(check.method()).matches(),
                Check::method,
                "must be an HTTP method, not " + Wording.quote(check.method()));
        check.header().forEach((name, values) -> {
            if (!TOKEN.matcher(name).matches()
                    || values.stream().anyMatch(value -> value.contains("\n") || value.contains("\r"))) {
                at.error(Check::header, name, "is not a valid HTTP header");
            }
        });
    }
}
