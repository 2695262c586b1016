package muster.cassandra;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Set;
import org.apache.cassandra.auth.AuthenticatedUser;
import org.apache.cassandra.auth.IAuthenticator;
import org.apache.cassandra.auth.IResource;
import org.apache.cassandra.exceptions.AuthenticationException;
import org.apache.cassandra.exceptions.ConfigurationException;

/**
 * Admits whoever knows the one password, under any user name. Cassandra's own authenticator starts with a well-known
 * account, and keeps its users in a table that a ring with a node down may be unable to read.
 */
public final class SharedPassword implements IAuthenticator {
    private final byte[] password;

    public SharedPassword() {
        try {
            password = Files.readAllBytes(Path.of(System.getProperty("muster.journal.password-file")));
        } catch (IOException e) {
            throw new ConfigurationException("cannot read the journal's password", e);
        }
    }

    @Override
    public boolean requireAuthentication() {
        return true;
    }

    @Override
    public Set<? extends IResource> protectedResources() {
        return Set.of();
    }

    @Override
    public void validateConfiguration() {}

    @Override
    public void setup() {}

    @Override
    public SaslNegotiator newSaslNegotiator(InetAddress client) {
        return new SaslNegotiator() {
            private String offered;

            /** SASL's PLAIN: two names and the password, with a zero byte between them. */
            @Override
            public byte[] evaluateResponse(byte[] response) {
                String[] parts = new String(response, StandardCharsets.UTF_8).split("\0", 3);
                offered = parts.length == 3 ? parts[2] : "";
                return null;
            }

            @Override
            public boolean isComplete() {
                return offered != null;
            }

            @Override
            public AuthenticatedUser getAuthenticatedUser() {
                return admit(offered);
            }
        };
    }

    @Override
    public AuthenticatedUser legacyAuthenticate(Map<String, String> credentials) {
        return admit(credentials.get("password"));
    }

    private AuthenticatedUser admit(String offered) {
        if (offered == null || !MessageDigest.isEqual(offered.getBytes(StandardCharsets.UTF_8), password)) {
            throw new AuthenticationException("the password is incorrect");
        }
        return AuthenticatedUser.ANONYMOUS_USER;
    }
}
