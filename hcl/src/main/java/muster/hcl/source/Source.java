package muster.hcl.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A named text, without its byte order mark. */
public final class Source {
    private final String name;
    private final String text;

    private Source(String name, String text) {
        this.name = name;
        this.text = text;
    }

    /** Takes text that is already decoded, unless it is too long. */
    public static Source of(String name, String text) {
        if (text.length() > Limits.SOURCE_SIZE) {
            throw tooLarge(name);
        }
        return new Source(name, text.startsWith("\uFEFF") ? text.substring(1) : text);
    }

    /** Reads a file, and no more of it than the size limit allows. */
    public static Source read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return decode(file.toString(), in.readNBytes(Limits.SOURCE_SIZE + 1));
        }
    }

    /**
     * Decodes UTF-8, or the UTF-16 that Windows shells write, and makes every line end a line feed.
     *
     * @throws HclException at the first byte that is not text
     */
    public static Source decode(String name, byte[] bytes) {
        if (bytes.length > Limits.SOURCE_SIZE) {
            throw tooLarge(name);
        }
        Charset charset = charsetOf(bytes);
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        boolean malformed = charset.newDecoder().decode(in, out, true).isError();
        String text = out.flip().toString();
        // A script in a heredoc would break on carriage returns, and with bare ones a comment would swallow the file.
        Source source = of(name, text.replace("\r\n", "\n").replace('\r', '\n'));
        if (malformed) {
            int end = source.text.length();
            throw source.range(end, end)
                    .error(
                            "The byte 0x%02X is not valid %s.".formatted(bytes[in.position()], charset),
                            "Save the file as UTF-8.");
        }
        return source;
    }

    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length < 2) {
            return StandardCharsets.UTF_8;
        }
        if ((bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE) || (bytes[0] != 0 && bytes[1] == 0)) {
            return StandardCharsets.UTF_16LE;
        }
        if ((bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF) || (bytes[0] == 0 && bytes[1] != 0)) {
            return StandardCharsets.UTF_16BE;
        }
        return StandardCharsets.UTF_8;
    }

    private static HclException tooLarge(String name) {
        return new Source(name, "")
                .range(0, 0)
                .error("The file is larger than the limit of %d MiB.".formatted(Limits.SOURCE_SIZE >> 20));
    }

    public String name() {
        return name;
    }

    public String text() {
        return text;
    }

    public SourceRange range(int start, int end) {
        return new SourceRange(this, start, end);
    }

    @Override
    public String toString() {
        return name;
    }
}
