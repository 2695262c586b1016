package muster.persistence.keys;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import muster.protocol.entity.Ids;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;

/** One AES-256 key. It is kept on the servers' disks, and never in Cassandra. */
public record RootKey(String id, @Sensitive Bytes material) {
    public static final int BYTES = 32;

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Pattern ID = Pattern.compile("[0-9a-f-]{36}");
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    /** Finding a cipher costs more than sealing a small write. */
    private static final ThreadLocal<Cipher> CIPHERS = ThreadLocal.withInitial(() -> {
        try {
            return Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JVM has AES-GCM", e);
        }
    });

    public RootKey {
        if (!ID.matcher(id).matches() || material.size() != BYTES) {
            throw new IllegalArgumentException("a key is %d bytes, and is named by a UUID".formatted(BYTES));
        }
    }

    public static RootKey generate() {
        byte[] material = new byte[BYTES];
        RANDOM.nextBytes(material);
        return new RootKey(Ids.random(), Bytes.copyOf(material));
    }

    /** A random nonce, then the ciphertext and its tag. */
    public byte[] seal(byte[] plain, int offset, int length) {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        byte[] sealed = Arrays.copyOf(nonce, NONCE_BYTES + length + TAG_BITS / Byte.SIZE);
        try {
            cipher(Cipher.ENCRYPT_MODE, sealed).doFinal(plain, offset, length, sealed, NONCE_BYTES);
            return sealed;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("cannot seal with key " + id, e);
        }
    }

    /** Throws if another key sealed the bytes, or they have changed. */
    public byte[] open(byte[] sealed) throws GeneralSecurityException {
        if (sealed.length < NONCE_BYTES + TAG_BITS / Byte.SIZE) {
            throw new GeneralSecurityException("too short");
        }
        return cipher(Cipher.DECRYPT_MODE, sealed).doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES);
    }

    private Cipher cipher(int mode, byte[] sealed) throws GeneralSecurityException {
        Cipher cipher = CIPHERS.get();
        cipher.init(
                mode,
                new SecretKeySpec(material.toArray(), "AES"),
                new GCMParameterSpec(TAG_BITS, sealed, 0, NONCE_BYTES));
        return cipher;
    }
}
