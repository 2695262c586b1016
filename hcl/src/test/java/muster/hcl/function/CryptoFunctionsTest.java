package muster.hcl.function;

import static org.assertj.core.api.Assertions.assertThat;

import at.favre.lib.crypto.bcrypt.BCrypt;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Arrays;
import java.util.Base64;
import java.util.UUID;
import javax.crypto.Cipher;
import muster.hcl.Samples;
import org.junit.jupiter.api.Test;

class CryptoFunctionsTest {
    /** What PKCS #8 puts before the PKCS #1 form of a key. */
    private static final int ENVELOPE_BYTES = 26;

    @Test
    void bcryptMakesAHashThatVerifies() {
        String hash = Samples.json("bcrypt(\"secret\", 4)").replace("\"", "");

        assertThat(hash).startsWith("$2a$04$");
        assertThat(BCrypt.verifyer().verify("secret".toCharArray(), hash).verified)
                .isTrue();
    }

    @Test
    void eachUuidIsFresh() {
        assertThat(UUID.fromString(Samples.json("uuidv4()").replace("\"", "")).version())
                .isEqualTo(4);
        assertThat(Samples.json("uuidv4() == uuidv4()")).isEqualTo("false");
    }

    @Test
    void rsadecryptReadsBothFormsOfKey() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        KeyPair pair = generator.generateKeyPair();
        Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
        cipher.init(Cipher.ENCRYPT_MODE, pair.getPublic());
        byte[] secret = cipher.doFinal("hello".getBytes(StandardCharsets.UTF_8));
        byte[] pkcs8 = pair.getPrivate().getEncoded();
        byte[] pkcs1 = Arrays.copyOfRange(pkcs8, ENVELOPE_BYTES, pkcs8.length);

        assertThat(decrypt(secret, "PRIVATE KEY", pkcs8)).isEqualTo("\"hello\"");
        assertThat(decrypt(secret, "RSA PRIVATE KEY", pkcs1)).isEqualTo("\"hello\"");
        assertThat(Samples.mistake(() -> decrypt(new byte[256], "PRIVATE KEY", pkcs8))
                        .problem())
                .contains("does not decrypt");
    }

    private static String decrypt(byte[] secret, String label, byte[] key) {
        Base64.Encoder base64 = Base64.getMimeEncoder();
        return Samples.json("rsadecrypt(\"%s\", <<E\n-----BEGIN %s-----\n%s\n-----END %2$s-----\nE\n)"
                .formatted(Base64.getEncoder().encodeToString(secret), label, base64.encodeToString(key)));
    }
}
