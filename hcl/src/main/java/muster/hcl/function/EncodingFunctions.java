package muster.hcl.function;

import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;
import muster.hcl.value.Budget;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

final class EncodingFunctions {
    private EncodingFunctions() {}

    static List<Builtin> all() {
        return List.of(
                Builtin.text("base64encode", text -> Base64.getEncoder().encodeToString(bytes(text))),
                Builtin.text("base64decode", text -> utf8(fromBase64(text), "The decoded bytes are")),
                Builtin.text(
                        "urlencode",
                        text -> URLEncoder.encode(text, StandardCharsets.UTF_8)
                                .replace("*", "%2A")
                                .replace("%7E", "~")),
                Builtin.of("jsonencode", 1, arguments -> Value.of(JsonCodec.encode(arguments.get(0)))),
                Builtin.of("yamlencode", 1, arguments -> YamlWriter.encode(arguments.get(0), arguments.budget())),
                decoder("jsondecode", (text, budget) -> JsonCodec.decode(text)),
                decoder("yamldecode", (text, budget) -> YamlReader.decode(text, budget)),
                decoder("csvdecode", (text, budget) -> CsvReader.decode(text, budget)));
    }

    /** The decoders are named in lambdas so that their libraries load only when one is called. */
    private static Builtin decoder(String name, BiFunction<String, Budget, Value> decode) {
        return Builtin.of(name, 1, arguments -> {
            String text = arguments.string(0);
            arguments.budget().spend(100 + text.length() / 2L);
            return decode.apply(text.startsWith("\uFEFF") ? text.substring(1) : text, arguments.budget());
        });
    }

    static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    static byte[] fromBase64(String text) {
        try {
            return Base64.getDecoder().decode(text.replace("\n", "").replace("\r", ""));
        } catch (IllegalArgumentException e) {
            throw new ValueException("The text is not Base64.");
        }
    }

    static String utf8(byte[] bytes, String subject) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new ValueException(subject + " not valid UTF-8.");
        }
    }
}
