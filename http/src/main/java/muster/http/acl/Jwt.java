package muster.http.acl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.http.edge.ApiException;
import muster.http.json.Json;
import muster.protocol.acl.SigningKey;
import muster.protocol.entity.Ids;
import muster.protocol.schema.Bytes;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/** JSON Web Tokens signed with RS256, the only algorithm that is ever tried. */
final class Jwt {
    static final String ALGORITHM = "RS256";

    private static final String SIGNATURE = "SHA256withRSA";
    private static final int KEY_BITS = 2048;
    private static final Pattern COMPACT = Pattern.compile("(([\\w-]++)\\.([\\w-]++))\\.([\\w-]++)");

    private Jwt() {}

    static SigningKey newKey(Instant now) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(KEY_BITS);
            KeyPair pair = generator.generateKeyPair();
            return new SigningKey(
                    Ids.random(),
                    Bytes.copyOf(pair.getPublic().getEncoded()),
                    Bytes.copyOf(pair.getPrivate().getEncoded()),
                    now);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has RSA", e);
        }
    }

    static String sign(ObjectNode claims, SigningKey key) {
        ObjectNode header =
                Json.object().put("alg", ALGORITHM).put("kid", key.id()).put("typ", "JWT");
        String signed = encode(Json.encode(header).bytes().toArray()) + "."
                + encode(Json.encode(claims).bytes().toArray());
        try {
            Signature signature = Signature.getInstance(SIGNATURE);
            signature.initSign(KeyFactory.getInstance("RSA")
                    .generatePrivate(new PKCS8EncodedKeySpec(key.privateKey().toArray())));
            signature.update(signed.getBytes(StandardCharsets.US_ASCII));
            return signed + "." + encode(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("signing key %s is damaged".formatted(key.id()), e);
        }
    }

    /** The claims, or null unless one of the keys signed them. */
    static @Nullable JsonNode verify(String token, Map<String, SigningKey> keys) {
        Matcher parts = COMPACT.matcher(token);
        if (!parts.matches()) {
            return null;
        }
        try {
            SigningKey key = keys.get(parse(parts.group(2)).path("kid").asText());
            if (key == null) {
                return null;
            }
            Signature signature = Signature.getInstance(SIGNATURE);
            signature.initVerify(publicKey(key));
            signature.update(parts.group(1).getBytes(StandardCharsets.US_ASCII));
            return signature.verify(Base64.getUrlDecoder().decode(parts.group(4))) ? parse(parts.group(3)) : null;
        } catch (GeneralSecurityException | IllegalArgumentException | ApiException malformed) {
            return null;
        }
    }

    /** The public half, as a JSON Web Key. */
    static ObjectNode describe(SigningKey key) {
        try {
            RSAPublicKey rsa = publicKey(key);
            return Json.object()
                    .put("use", "sig")
                    .put("kty", "RSA")
                    .put("kid", key.id())
                    .put("alg", ALGORITHM)
                    .put("n", unsigned(rsa.getModulus()))
                    .put("e", unsigned(rsa.getPublicExponent()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("signing key %s is damaged".formatted(key.id()), e);
        }
    }

    private static RSAPublicKey publicKey(SigningKey key) throws GeneralSecurityException {
        return (RSAPublicKey) KeyFactory.getInstance("RSA")
                .generatePublic(new X509EncodedKeySpec(key.publicKey().toArray()));
    }

    private static String unsigned(BigInteger number) {
        byte[] bytes = number.toByteArray();
        return encode(bytes[0] == 0 ? Arrays.copyOfRange(bytes, 1, bytes.length) : bytes);
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static JsonNode parse(String part) {
        return Json.parse(ByteString.fromArrayUnsafe(Base64.getUrlDecoder().decode(part)));
    }
}
