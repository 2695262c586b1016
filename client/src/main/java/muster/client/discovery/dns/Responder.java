package muster.client.discovery.dns;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Header;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Opcode;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Section;

/** Turns the bytes of a query into those of a reply that fits its transport. */
record Responder(Zone zone) {
    private static final int CLASSIC_UDP_BYTES = 512;
    private static final int MOST_UDP_BYTES = 4096;

    /** An answer is at least this long, which bounds how many are worth trying. */
    private static final int SHORTEST_RECORD_BYTES = 16;

    /** Empty for what deserves no reply. */
    Optional<byte[]> respond(byte[] packet, boolean udp) {
        if (packet.length < Header.LENGTH || (packet[2] & 0x80) != 0) {
            return Optional.empty();
        }
        Message query;
        try {
            query = new Message(packet);
        } catch (IOException | IllegalArgumentException e) {
            Message unreadable =
                    new Message(Short.toUnsignedInt(ByteBuffer.wrap(packet).getShort()));
            return Optional.of(reply(unreadable, Zone.Finding.of(Rcode.FORMERR), 0));
        }
        OPTRecord options = query.getOPT();
        int offered = options == null ? 0 : Math.min(options.getPayloadSize(), MOST_UDP_BYTES);
        return Optional.of(fit(query, find(query), udp ? Math.max(CLASSIC_UDP_BYTES, offered) : Message.MAXLENGTH));
    }

    private Zone.Finding find(Message query) {
        if (query.getHeader().getOpcode() != Opcode.QUERY) {
            return Zone.Finding.of(Rcode.NOTIMP);
        }
        return query.getSection(Section.QUESTION).size() == 1
                ? zone.find(query.getQuestion())
                : Zone.Finding.of(Rcode.FORMERR);
    }

    /** As many whole entries as there is room for. */
    private static byte[] fit(Message query, Zone.Finding finding, int room) {
        int most = Math.min(finding.entries().size(), room / SHORTEST_RECORD_BYTES);
        byte[] whole = reply(query, finding, most);
        if (whole.length <= room) {
            return whole;
        }
        int fits = 0;
        while (most - fits > 1) {
            int middle = (fits + most) / 2;
            if (reply(query, finding, middle).length <= room) {
                fits = middle;
            } else {
                most = middle;
            }
        }
        return reply(query, finding, fits);
    }

    private static byte[] reply(Message query, Zone.Finding finding, int count) {
        Message reply = new Message(query.getHeader().getID());
        Header header = reply.getHeader();
        header.setFlag(Flags.QR);
        header.setOpcode(query.getHeader().getOpcode());
        header.setRcode(finding.code());
        if (finding.isAuthoritative()) {
            header.setFlag(Flags.AA);
        }
        if (query.getHeader().getFlag(Flags.RD)) {
            header.setFlag(Flags.RD);
        }
        if (count < finding.entries().size()) {
            header.setFlag(Flags.TC);
        }
        query.getSection(Section.QUESTION).stream()
                .limit(1)
                .forEach(question -> reply.addRecord(question, Section.QUESTION));
        List<Zone.Entry> entries = finding.entries().subList(0, count);
        entries.forEach(entry -> reply.addRecord(entry.answer(), Section.ANSWER));
        finding.authority().ifPresent(soa -> reply.addRecord(soa, Section.AUTHORITY));
        entries.stream()
                .flatMap(entry -> Stream.ofNullable(entry.glue()))
                .distinct()
                .forEach(glue -> reply.addRecord(glue, Section.ADDITIONAL));
        if (query.getOPT() != null) {
            reply.addRecord(new OPTRecord(MOST_UDP_BYTES, 0, 0), Section.ADDITIONAL);
        }
        return reply.toWire();
    }
}
