package muster.client.template.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;

/**
 * Go's strings are bytes, and a template may decode a key store and write it out. So a byte that is not part of valid UTF-8
 * is kept in a string as a lone surrogate, which encodes to that byte again.
 */
public final class Utf8 {
    private static final int STRAY_BASE = 0xDC00;

    private Utf8() {}

    public static String decode(byte[] bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        for (CoderResult result = decoder.decode(in, out, true);
                result.isError();
                result = decoder.decode(in, out, true)) {
            out.put((char) (STRAY_BASE | (in.get() & 0xFF)));
        }
        return out.flip().toString();
    }

    public static byte[] encode(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
        int clean = 0;
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            if (isStrayByte(text.codePointAt(at))) {
                bytes.writeBytes(text.substring(clean, at).getBytes(UTF_8));
                bytes.write(text.charAt(at) & 0xFF);
                clean = at + 1;
            }
        }
        bytes.writeBytes(text.substring(clean).getBytes(UTF_8));
        return bytes.toByteArray();
    }

    public static boolean isStrayByte(int codePoint) {
        return codePoint >= STRAY_BASE + 0x80 && codePoint <= STRAY_BASE + 0xFF;
    }

    /** The text between two offsets in bytes. */
    public static String slice(String text, int from, int to) {
        return decode(Arrays.copyOfRange(encode(text), from, to));
    }

    public static int length(String text) {
        return encode(text).length;
    }
}
