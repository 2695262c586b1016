package muster.protocol.acl;

import java.time.Instant;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;

/**
 * An RSA pair that signs workloads' identities.
 *
 * @param publicKey in X.509 form
 * @param privateKey in PKCS #8 form
 */
public record SigningKey(
        String id, Bytes publicKey, @Sensitive Bytes privateKey, Instant created) {
    @Override
    public String toString() {
        return "SigningKey[" + id + "]";
    }
}
