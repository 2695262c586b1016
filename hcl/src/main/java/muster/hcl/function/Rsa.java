package muster.hcl.function;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.ProviderException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import muster.protocol.tls.Pkcs8;

/** {@code rsadecrypt}: PKCS #1 v1.5, with an unencrypted PEM key. */
final class Rsa {
    private static final Pattern PEM =
            Pattern.compile("-----BEGIN (RSA )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]++)-----END");
    private static final byte[] ALGORITHM = HexFormat.of().parseHex("300d06092a864886f70d0101010500");
    private static final int LONGEST_KEY = 10_000;

    private Rsa() {}

    static Value decrypt(Arguments arguments) {
        byte[] secret = EncodingFunctions.fromBase64(arguments.string(0));
        Matcher pem = PEM.matcher(arguments.string(1));
        if (!pem.find()) {
            throw new ValueException("The key is not an unencrypted RSA private key in PEM form.");
        }
        byte[] key = EncodingFunctions.fromBase64(pem.group(2).replaceAll("\\s", ""));
        if (key.length > LONGEST_KEY) {
            throw new ValueException("The key is longer than the limit of " + LONGEST_KEY + " bytes.");
        }
        // The time grows with the cube of the size of the key's numbers.
        long size = key.length / 50 + 10L;
        arguments.budget().spend(size * size * size);
        try {
            Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
            PKCS8EncodedKeySpec spec = new PKCS8EncodedKeySpec(pem.group(1) == null ? key : Pkcs8.wrap(ALGORITHM, key));
            cipher.init(Cipher.DECRYPT_MODE, KeyFactory.getInstance("RSA").generatePrivate(spec));
            return Value.of(EncodingFunctions.utf8(cipher.doFinal(secret), "The decrypted bytes are"));
        } catch (GeneralSecurityException | ProviderException | ArithmeticException e) {
            throw new ValueException("The key does not decrypt this text.");
        }
    }
}
