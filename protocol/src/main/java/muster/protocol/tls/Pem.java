package muster.protocol.tls;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads certificates and keys as {@code nomad tls}, Vault and OpenSSL write them. Text around the blocks is skipped. A
 * failure is an {@link IllegalArgumentException} that names the source and the cause.
 */
public record Pem(String source, String text) {
    private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----");
    private static final byte[] ANY_MESSAGE = {1};

    private record Block(String label, int line, String base64) {}

    /** At least one, in the order of the text. */
    public List<X509Certificate> certificates() {
        List<X509Certificate> found = new ArrayList<>();
        for (Block block : blocks()) {
            if (block.label().equals("CERTIFICATE")) {
                try {
                    found.add((X509Certificate) CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(decode(block))));
                } catch (CertificateException e) {
                    throw problem(block, "the certificate is malformed: " + e.getMessage());
                }
            }
        }
        if (found.isEmpty()) {
            throw new IllegalArgumentException(source + " holds no PEM certificate");
        }
        return List.copyOf(found);
    }

    /** The private key of a certificate, from PKCS #8, PKCS #1 or SEC 1. Any other key is refused. */
    public PrivateKey keyOf(X509Certificate certificate, String certificateSource) {
        Block block = blocks().stream()
                .filter(each -> each.label().endsWith("PRIVATE KEY"))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(source + " holds no PEM private key"));
        if (block.label().startsWith("ENCRYPTED") || block.base64().contains("ENCRYPTED")) {
            throw problem(block, "the key has a passphrase: remove it with \"openssl pkey\"");
        }
        PublicKey expected = certificate.getPublicKey();
        byte[] encoded =
                block.label().equals("PRIVATE KEY") ? decode(block) : Pkcs8.wrap(algorithmOf(expected), decode(block));
        String mismatch = "the key does not match the certificate in " + certificateSource;
        try {
            PrivateKey key =
                    KeyFactory.getInstance(expected.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(encoded));
            if (!belongTogether(key, expected)) {
                throw problem(block, mismatch);
            }
            return key;
        } catch (GeneralSecurityException e) {
            throw problem(block, "%s: it is malformed, or not an %s key".formatted(mismatch, expected.getAlgorithm()));
        }
    }

    /** One block, as a file holds it. */
    public static String write(String label, byte[] der) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    /** Keeps a key out of messages. */
    @Override
    public String toString() {
        return source;
    }

    private List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        Matcher begin = BEGIN.matcher(text);
        while (begin.find()) {
            int line = 1
                    + (int) text.chars()
                            .limit(begin.start())
                            .filter(each -> each == '\n')
                            .count();
            int end = text.indexOf("-----END " + begin.group(1) + "-----", begin.end());
            Block block = new Block(begin.group(1), line, end < 0 ? "" : text.substring(begin.end(), end));
            if (end < 0) {
                throw problem(block, "the block has no END line");
            }
            blocks.add(block);
        }
        return blocks;
    }

    private byte[] decode(Block block) {
        try {
            return Base64.getDecoder().decode(block.base64().replaceAll("\\s", ""));
        } catch (IllegalArgumentException e) {
            throw problem(block, "the block is not valid base64");
        }
    }

    private IllegalArgumentException problem(Block block, String cause) {
        return new IllegalArgumentException("%s, line %d: %s".formatted(source, block.line(), cause));
    }

    private static boolean belongTogether(PrivateKey key, PublicKey expected) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "EC" -> "SHA256withECDSA";
                    case "RSA" -> "SHA256withRSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        signature.update(ANY_MESSAGE);
        byte[] proof = signature.sign();
        signature.initVerify(expected);
        signature.update(ANY_MESSAGE);
        return signature.verify(proof);
    }

    /** The identifier of a key's algorithm opens its encoding. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] info = key.getEncoded();
        int start = info[1] < 0 ? 2 + (info[1] & 0x7f) : 2;
        return Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
    }
}
