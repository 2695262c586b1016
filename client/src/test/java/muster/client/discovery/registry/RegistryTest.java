package muster.client.discovery.registry;

import static muster.client.discovery.Written.check;
import static muster.client.discovery.Written.service;
import static muster.protocol.agent.CheckStatus.CRITICAL;
import static muster.protocol.agent.CheckStatus.PASSING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.stream.Collectors;
import muster.client.discovery.ManualAgenda;
import muster.client.discovery.check.Verdict;
import muster.client.discovery.definition.Definitions;
import muster.client.discovery.definition.ServiceDefinition;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryTest {
    private static final ServiceDefinition WEB = service("{'name':'web','check':{'ttl':'10s'}}");

    @TempDir
    Path home;

    private final ManualAgenda agenda = new ManualAgenda();
    private int changes;
    private Registry registry;

    @BeforeEach
    void start() throws IOException {
        restart(Definitions.NONE);
    }

    private void restart(Definitions configured) throws IOException {
        if (registry != null) {
            registry.close();
        }
        registry = new Registry(agenda, home.resolve("registry"), () -> changes++);
        registry.start(configured);
    }

    private static Definitions configured(ServiceDefinition... services) {
        return new Definitions(List.of(services), List.of(), List.of());
    }

    private List<String> services() {
        return registry.contents().services().stream().map(LocalService::id).toList();
    }

    private Map<String, CheckStatus> checks() {
        return registry.contents().checks().stream().collect(Collectors.toMap(LocalCheck::id, LocalCheck::status));
    }

    @Test
    void aTtlCheckStartsCriticalAndPassesOnlyWhileItIsReported() throws IOException {
        registry.register(WEB, false);
        assertThat(checks()).containsEntry("service:web", CRITICAL);

        agenda.advance(Duration.ofSeconds(8));
        registry.report("service:web", new Verdict(PASSING, "fine"));
        agenda.advance(Duration.ofSeconds(9));
        assertThat(checks()).containsEntry("service:web", PASSING);

        agenda.advance(Duration.ofSeconds(1));
        assertThat(checks()).containsEntry("service:web", CRITICAL);
        assertThat(registry.contents().checks().get(0).output()).contains("TTL expired", "fine");
    }

    @Test
    void neitherOutputAloneNorTheSameDefinitionIsAChange() throws IOException {
        registry.register(WEB, false);
        registry.report("service:web", new Verdict(PASSING, "one"));
        int before = changes;

        registry.report("service:web", new Verdict(PASSING, "two"));
        registry.register(WEB, false);
        registry.configure(Definitions.NONE);

        assertThat(changes).isEqualTo(before);
        assertThat(registry.contents().checks().get(0).output()).isEqualTo("two");
    }

    @Test
    void aReloadTouchesOnlyWhatTheConfigurationOwns() throws IOException {
        registry.register(service("{'name':'api'}"), false);
        registry.configure(configured(WEB, service("{'name':'old','check':{'ttl':'1m'}}")));
        registry.report("service:web", new Verdict(PASSING, ""));

        registry.configure(configured(service("{'name':'web','port':81,'check':{'ttl':'20s'}}")));

        assertThat(services()).containsExactly("api", "web");
        assertThat(checks()).isEqualTo(Map.of("service:web", PASSING));
        assertThat(agenda.timers()).isEqualTo(1);
    }

    @Test
    void registrationsStatusesAndMaintenanceOutliveARestart() throws IOException {
        registry.configure(configured(service("{'name':'gone'}")));
        registry.register(check("{'name':'orphan','ttl':'1m','service_id':'gone'}"));
        registry.register(WEB, false);
        registry.report("service:web", new Verdict(PASSING, ""));
        registry.maintain("", true, "new disks");

        restart(Definitions.NONE);

        assertThat(services()).containsExactly("web");
        assertThat(checks()).isEqualTo(Map.of("service:web", PASSING, "_node_maintenance", CRITICAL));
    }

    @Test
    void checksThatAServiceNoLongerListsGoOnlyOnRequest() throws IOException {
        registry.register(WEB, false);
        registry.maintain("web", true, "");

        registry.register(service("{'name':'web'}"), false);
        assertThat(checks()).containsOnlyKeys("service:web", "_service_maintenance:web");
        registry.register(service("{'name':'web'}"), true);
        assertThat(checks()).containsOnlyKeys("_service_maintenance:web");
        registry.deregisterService("web");
        assertThat(checks()).isEmpty();
    }

    @Test
    void aServiceThatStaysCriticalIsDeregistered() throws IOException {
        registry.register(service("{'name':'web','check':{'ttl':'1m','DeregisterCriticalServiceAfter':'2m'}}"), false);
        agenda.advance(Duration.ofSeconds(119));
        registry.report("service:web", new Verdict(PASSING, ""));

        agenda.advance(Duration.ofSeconds(179));
        assertThat(services()).containsExactly("web");
        agenda.advance(Duration.ofSeconds(1));
        assertThat(services()).isEmpty();
    }

    @Test
    void whatIsUnknownOrUnfitIsRefused() throws IOException {
        registry.register(check("{'name':'port','tcp':'127.0.0.1:1','interval':'1h'}"));

        assertThatThrownBy(() -> registry.report("port", new Verdict(PASSING, "")))
                .hasMessageContaining("no TTL");
        assertThatThrownBy(() -> registry.deregisterService("web")).isInstanceOf(NoSuchElementException.class);
        assertThatThrownBy(() -> registry.register(check("{'name':'a','ttl':'1m','service_id':'web'}")))
                .hasMessageContaining("does not exist");
    }

    @Test
    void anAliasStandsAsItsServiceDoes() throws IOException {
        registry.register(service("{'name':'proxy','check':{'alias_service':'web'}}"), false);
        assertThat(checks()).containsEntry("service:proxy", CRITICAL);

        registry.register(WEB, false);
        registry.report("service:web", new Verdict(PASSING, ""));
        assertThat(checks()).containsEntry("service:proxy", PASSING);
        agenda.advance(Duration.ofSeconds(10));
        assertThat(checks()).containsEntry("service:proxy", CRITICAL);
    }

    @Test
    void aNumericAddressIsTaggedForBothNetworks() throws IOException {
        registry.register(service("{'name':'web','address':'10.0.0.1','port':80}"), false);

        assertThat(registry.contents().services().get(0).taggedAddresses()).containsOnlyKeys("lan_ipv4", "wan_ipv4");
    }
}
