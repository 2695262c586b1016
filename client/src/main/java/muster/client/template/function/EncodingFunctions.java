package muster.client.template.function;

import at.favre.lib.crypto.bcrypt.BCrypt;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.zip.Adler32;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import muster.client.template.language.Library;
import muster.client.template.value.Arguments;
import muster.client.template.value.Dict;
import muster.client.template.value.Function;
import muster.client.template.value.Nil;
import muster.client.template.value.Utf8;
import muster.client.template.value.ValueException;
import org.apache.commons.codec.binary.Base32;

/** Base64, digests, JSON, YAML and TOML. */
final class EncodingFunctions {
    private static final int BCRYPT_COST = 10;

    private EncodingFunctions() {}

    static void addTo(Library library) {
        library.add("base64Encode", 1, call -> Base64.getEncoder().encodeToString(bytes(call)));
        library.add("base64URLEncode", 1, call -> Base64.getUrlEncoder().encodeToString(bytes(call)));
        library.add("base64Decode", 1, call -> decode(Base64.getDecoder(), call.text(0)));
        library.add("base64URLDecode", 1, call -> decode(Base64.getUrlDecoder(), call.text(0)));
        library.add("md5sum", digest("MD5"));
        library.add("sha256Hex", digest("SHA-256"));
        library.add("hmacSHA256Hex", 2, call -> hmac(bytes(call), Utf8.encode(call.text(1))));
        library.add("parseJSON", 1, call -> call.text(0).isEmpty() ? new Dict() : JsonText.read(bytes(call), false));
        library.add("parseYAML", 1, call -> call.text(0).isEmpty() ? new Dict() : YamlText.read(call.text(0)));
        library.add("toJSON", json(false, true));
        library.add("toJSONPretty", json(true, true));
        library.add("toUnescapedJSON", json(false, false));
        library.add("toUnescapedJSONPretty", json(true, false));
        library.add("toYAML", 1, call -> YamlText.write(call.get(0)));
        library.add("toTOML", 1, call -> TomlText.write(call.dict(0)));
        addSprig(library);
    }

    private static void addSprig(Library library) {
        library.add("sprig_b64enc", 1, call -> Base64.getEncoder().encodeToString(bytes(call)));
        library.add("sprig_b64dec", 1, call -> decode(Base64.getDecoder(), call.text(0)));
        library.add("sprig_b32enc", 1, call -> new Base32().encodeToString(bytes(call)));
        library.add("sprig_b32dec", 1, call -> {
            if (!new Base32().isInAlphabet(call.text(0))) {
                throw new ValueException("the text is not base32");
            }
            return Utf8.decode(new Base32().decode(call.text(0)));
        });
        library.add("sprig_sha1sum", digest("SHA-1"));
        library.add("sprig_sha256sum", digest("SHA-256"));
        library.add("sprig_sha512sum", digest("SHA-512"));
        library.add("sprig_adler32sum", 1, call -> {
            Adler32 sum = new Adler32();
            sum.update(bytes(call));
            return Long.toString(sum.getValue());
        });
        library.add("sprig_bcrypt", 1, call -> bcrypt(call.text(0)));
        library.add("sprig_htpasswd", 2, call -> call.text(0) + ":" + bcrypt(call.text(1)));
        library.add("sprig_toJson", json(false, true));
        library.add("sprig_toPrettyJson", json(true, true));
        library.add("sprig_toRawJson", json(false, false));
        library.add("sprig_mustFromJson", 1, call -> JsonText.read(bytes(call), false));
        library.add("sprig_fromJson", 1, call -> {
            byte[] json = bytes(call);
            try {
                return JsonText.read(json, false);
            } catch (ValueException malformed) {
                return Nil.NIL;
            }
        });
    }

    private static byte[] bytes(Arguments call) {
        return Utf8.encode(call.text(0));
    }

    private static Function json(boolean pretty, boolean htmlSafe) {
        return Function.of(1, call -> JsonText.write(call.get(0), pretty, htmlSafe));
    }

    private static String decode(Base64.Decoder decoder, String text) {
        try {
            return Utf8.decode(decoder.decode(text.replace("\r", "").replace("\n", "")));
        } catch (IllegalArgumentException e) {
            throw new ValueException("the text is not base64");
        }
    }

    private static Function digest(String algorithm) {
        return Function.of(1, call -> {
            try {
                return HexFormat.of()
                        .formatHex(MessageDigest.getInstance(algorithm).digest(bytes(call)));
            } catch (NoSuchAlgorithmException e) {
                throw new ValueException("this JVM has no " + algorithm);
            }
        });
    }

    private static String hmac(byte[] message, byte[] key) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            // The JDK refuses an empty key. Keys are padded with zeros, so one zero is the same.
            mac.init(new SecretKeySpec(key.length == 0 ? new byte[1] : key, mac.getAlgorithm()));
            return HexFormat.of().formatHex(mac.doFinal(message));
        } catch (GeneralSecurityException e) {
            throw new ValueException("this JVM has no HMAC with SHA-256");
        }
    }

    private static String bcrypt(String password) {
        try {
            return Utf8.decode(BCrypt.withDefaults().hash(BCRYPT_COST, Utf8.encode(password)));
        } catch (IllegalArgumentException e) {
            throw new ValueException("the password is longer than bcrypt allows");
        }
    }
}
