package muster.cli.tls;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import muster.cli.terminal.CommandFailure;
import muster.protocol.tls.Pem;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Makes certificates, each with a new P-256 key. */
final class Issuer {
    /** A certificate is valid from a little before it was made, for machines whose clocks are behind. */
    private static final Duration CLOCK_SLACK = Duration.ofMinutes(5);

    private static final int SERIAL_BITS = 127;

    /** What a certificate says of its holder. The first name is also its common name. */
    record Subject(List<String> names, List<String> addresses, boolean serves) {}

    /** Both as PEM. */
    record Issued(String certificate, String key) {}

    private Issuer() {}

    static Issued authority(String commonName, Instant now, Duration life) {
        try {
            KeyPair keys = newKeys();
            X500Name name = named(commonName);
            return signed(
                    draft(name, name, keys, now, life)
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
                            .addExtension(
                                    Extension.keyUsage,
                                    true,
                                    new KeyUsage(KeyUsage.digitalSignature | KeyUsage.keyCertSign | KeyUsage.cRLSign)),
                    keys.getPrivate(),
                    keys);
        } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
            throw new CommandFailure("cannot make the authority: " + e.getMessage(), e);
        }
    }

    static Issued certificate(
            X509Certificate authority, PrivateKey authorityKey, Subject subject, Instant now, Duration life) {
        GeneralName[] names = Stream.concat(
                        subject.names().stream().map(name -> new GeneralName(GeneralName.dNSName, name)),
                        subject.addresses().stream().map(address -> new GeneralName(GeneralName.iPAddress, address)))
                .toArray(GeneralName[]::new);
        KeyPurposeId[] purposes = subject.serves()
                ? new KeyPurposeId[] {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth}
                : new KeyPurposeId[] {KeyPurposeId.id_kp_clientAuth};
        try {
            KeyPair keys = newKeys();
            X500Name issuer =
                    X500Name.getInstance(authority.getSubjectX500Principal().getEncoded());
            X509v3CertificateBuilder draft = draft(issuer, named(subject.names().get(0)), keys, now, life)
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                    .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes))
                    .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names))
                    .addExtension(
                            Extension.authorityKeyIdentifier,
                            false,
                            new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(authority));
            return signed(draft, authorityKey, keys);
        } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
            throw new CommandFailure("cannot make the certificate: " + e.getMessage(), e);
        }
    }

    // Bouncy Castle takes times as dates.
    @SuppressWarnings("JavaUtilDate")
    private static X509v3CertificateBuilder draft(
            X500Name issuer, X500Name subject, KeyPair keys, Instant now, Duration life)
            throws GeneralSecurityException, IOException {
        return new JcaX509v3CertificateBuilder(
                        issuer,
                        new BigInteger(SERIAL_BITS, new SecureRandom()),
                        Date.from(now.minus(CLOCK_SLACK)),
                        Date.from(now.plus(life)),
                        subject,
                        keys.getPublic())
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
    }

    private static Issued signed(X509v3CertificateBuilder draft, PrivateKey signer, KeyPair keys)
            throws IOException, OperatorCreationException {
        String algorithm = switch (signer.getAlgorithm()) {
            case "EC" -> "SHA256withECDSA";
            case "RSA" -> "SHA256withRSA";
            default -> "Ed25519";
        };
        return new Issued(
                Pem.write(
                        "CERTIFICATE",
                        draft.build(new JcaContentSignerBuilder(algorithm).build(signer))
                                .getEncoded()),
                Pem.write("PRIVATE KEY", keys.getPrivate().getEncoded()));
    }

    private static X500Name named(String commonName) {
        return new X500NameBuilder().addRDN(BCStyle.CN, commonName).build();
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }
}
