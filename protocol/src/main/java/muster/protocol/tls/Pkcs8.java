package muster.protocol.tls;

import java.io.ByteArrayOutputStream;

/** The only form of private key that the JDK reads: an older form, in an envelope that names the algorithm. */
public final class Pkcs8 {
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

    private Pkcs8() {}

    /** Both are DER: an algorithm's identifier, and a PKCS #1 or SEC 1 key of under 64 KiB. */
    public static byte[] wrap(byte[] algorithm, byte[] bare) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        content.writeBytes(VERSION_ZERO);
        content.writeBytes(algorithm);
        content.writeBytes(der(OCTET_STRING, bare));
        return der(SEQUENCE, content.toByteArray());
    }

    private static byte[] der(int tag, byte[] content) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (content.length > 0xff) {
            out.write(0x82);
            out.write(content.length >> 8);
        } else if (content.length > 0x7f) {
            out.write(0x81);
        }
        out.write(content.length);
        out.writeBytes(content);
        return out.toByteArray();
    }
}
