package muster.client.discovery.dns;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import muster.client.servers.Line;
import muster.protocol.agent.Resolve;
import muster.protocol.agent.Resolve.Location;
import muster.protocol.rpc.Rpc;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Section;
import org.xbill.DNS.SimpleResolver;
import org.xbill.DNS.Type;

class DnsTest {
    private static final Resolve WEB = new Resolve(Resolve.Kind.SERVICE, "web", "");

    private final Map<Resolve, List<Location>> catalog = new ConcurrentHashMap<>();
    private volatile boolean down;
    private final Zone zone = new Zone(
            "dc1",
            new Line() {
                @Override
                public <Q extends Record, A extends Record> A call(Rpc<Q, A> rpc, Q request, Duration timeout)
                        throws IOException {
                    if (down) {
                        throw new IOException("no server");
                    }
                    return rpc.answer().cast(new Resolve.Answer(catalog.getOrDefault((Resolve) request, List.of())));
                }
            },
            "");

    private static Location at(String address, int port) {
        return new Location("n1", "10.0.0.1", address, port, 3, TreePMap.singleton("rack", "r1"));
    }

    private static Message query(String name, int type) {
        return Message.newQuery(org.xbill.DNS.Record.newRecord(Name.fromConstantString(name + "."), type, DClass.IN));
    }

    private Message ask(String name, int type) throws IOException {
        return new Message(
                new Responder(zone).respond(query(name, type).toWire(), true).orElseThrow());
    }

    private List<String> answers(String name, int type) throws IOException {
        return ask(name, type).getSection(Section.ANSWER).stream()
                .map(record -> record.rdataToString())
                .toList();
    }

    @Test
    void addressesAreGivenOnceAndByFamily() throws IOException {
        catalog.put(WEB, List.of(at("", 80), at("", 81), at("10.0.0.2", 80), at("fd00::1", 80)));

        assertThat(answers("WEB.Service.dc1.consul", Type.A)).containsExactlyInAnyOrder("10.0.0.1", "10.0.0.2");
        assertThat(answers("web.service.consul", Type.AAAA)).containsExactly("fd00:0:0:0:0:0:0:1");
        assertThat(ask("web.service.consul", Type.MX).getRcode()).isEqualTo(Rcode.NOERROR);
    }

    @Test
    void srvTargetsComeWithTheirAddressesAndResolve() throws IOException {
        catalog.put(WEB, List.of(at("", 80), at("10.0.0.2", 81), at("db.example.test", 82)));
        catalog.put(new Resolve(Resolve.Kind.NODE, "n1", ""), List.of(at("", 0)));

        assertThat(answers("web.service.consul", Type.SRV))
                .containsExactlyInAnyOrder(
                        "1 3 80 n1.node.dc1.consul.", "1 3 81 0a000002.addr.dc1.consul.", "1 3 82 db.example.test.");
        assertThat(ask("web.service.consul", Type.SRV).getSection(Section.ADDITIONAL))
                .hasSize(2);
        assertThat(answers("n1.node.dc1.consul", Type.A)).containsExactly("10.0.0.1");
        assertThat(answers("0a000002.addr.dc1.consul", Type.A)).containsExactly("10.0.0.2");
    }

    @Test
    void tagsComeInBothForms() throws IOException {
        catalog.put(WEB, List.of(at("", 80), at("", 81)));
        catalog.put(new Resolve(Resolve.Kind.SERVICE, "web", "v1.2"), List.of(at("", 80)));
        catalog.put(new Resolve(Resolve.Kind.SERVICE, "web", "eu"), List.of(at("", 81)));

        for (String name : List.of("v1.2.web.service.consul", "_web._eu.service.consul", "_web._eu.dc1.consul")) {
            assertThat(answers(name, Type.SRV)).as(name).hasSize(1);
        }
        assertThat(answers("_web._tcp.service.consul", Type.SRV)).hasSize(2);
    }

    @Test
    void aNodeIsFoundByItsAddressAndTellsItsMeta() throws IOException {
        catalog.put(new Resolve(Resolve.Kind.NODE, "n1", ""), List.of(at("", 0)));
        catalog.put(new Resolve(Resolve.Kind.ADDRESS, "10.0.0.1", ""), List.of(at("", 0)));

        assertThat(answers("1.0.0.10.in-addr.arpa", Type.PTR)).containsExactly("n1.node.dc1.consul.");
        assertThat(ask("2.0.0.10.in-addr.arpa", Type.PTR).getRcode()).isEqualTo(Rcode.REFUSED);
        assertThat(answers("n1.node.consul", Type.TXT)).containsExactly("rack=r1");
    }

    @Test
    void anAliasForAnotherServiceIsFollowed() throws IOException {
        catalog.put(WEB, List.of(at("db.service.consul", 80)));
        catalog.put(new Resolve(Resolve.Kind.SERVICE, "db", ""), List.of(at("10.0.0.7", 80)));

        assertThat(answers("web.service.consul", Type.A)).containsExactly("db.service.consul.", "10.0.0.7");
    }

    @Test
    void aHostNameBecomesAnAliasAndIsNotLookedUp() throws IOException {
        catalog.put(WEB, List.of(at("db.example.test", 80)));

        assertThat(answers("web.service.consul", Type.A)).containsExactly("db.example.test.");
    }

    @Test
    void whatIsNotThereIsToldFromWhatIsNotOursAndWhatIsNotKnown() throws IOException {
        catalog.put(WEB, List.of(at("", 80)));
        for (String name :
                List.of("db.service.consul", "web.service.dc2.consul", "web.query.consul", "zz.addr.consul")) {
            assertThat(ask(name, Type.A).getRcode()).as(name).isEqualTo(Rcode.NXDOMAIN);
        }
        assertThat(ask("service.consul", Type.A).getRcode()).isEqualTo(Rcode.NOERROR);
        assertThat(ask("example.test", Type.A).getRcode()).isEqualTo(Rcode.REFUSED);
        down = true;
        assertThat(ask("web.service.consul", Type.A).getRcode()).isEqualTo(Rcode.SERVFAIL);
    }

    @Test
    void damagedPacketsAreRefusedAndRepliesAreNeverAnswered() throws IOException {
        Responder responder = new Responder(zone);
        byte[] whole = query("web.service.consul", Type.A).toWire();

        assertThat(responder.respond(new byte[3], true)).isEmpty();
        assertThat(new Message(responder.respond(Arrays.copyOf(whole, 20), true).orElseThrow()).getRcode())
                .isEqualTo(Rcode.FORMERR);
        assertThat(responder.respond(responder.respond(whole, true).orElseThrow(), true))
                .isEmpty();
    }

    @Test
    void aLongAnswerIsCutToWholeEntriesOverUdpAndCompleteOverTcp() throws IOException {
        catalog.put(
                WEB,
                IntStream.range(2, 202)
                        .mapToObj(host -> at("10.0.0." + host, 80))
                        .toList());
        try (DnsServer server = new DnsServer(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), zone)) {
            server.start();
            SimpleResolver resolver =
                    new SimpleResolver(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()));
            resolver.setEDNS(null);
            resolver.setIgnoreTruncation(true);

            Message cut = resolver.send(query("web.service.consul", Type.SRV));
            assertThat(cut.getHeader().getFlag(Flags.TC)).isTrue();
            assertThat(cut.numBytes()).isBetween(400, 512);
            assertThat(cut.getSection(Section.ADDITIONAL)).hasSameSizeAs(cut.getSection(Section.ANSWER));

            resolver.setTCP(true);
            assertThat(resolver.send(query("web.service.consul", Type.SRV)).getSection(Section.ANSWER))
                    .hasSize(200);
        }
    }
}
