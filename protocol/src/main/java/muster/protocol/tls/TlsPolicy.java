package muster.protocol.tls;

import java.util.List;

/**
 * Which of an agent's ports are secured, and how strictly.
 *
 * @param rpc covers the port that clients and other regions dial, and remoting between servers
 * @param verifyNames whether those peers must be named for their role and region
 * @param verifyHttpsClient whether callers of the API and of Consul's API must show a certificate
 * @param cipherSuites empty for the JVM's choice
 */
public record TlsPolicy(
        String region,
        boolean http,
        boolean consul,
        boolean rpc,
        boolean verifyNames,
        boolean verifyHttpsClient,
        List<String> protocols,
        List<String> cipherSuites) {
    public static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

    /** Everything secured, and every peer checked. */
    public static TlsPolicy strict(String region) {
        return new TlsPolicy(region, true, true, true, true, true, PROTOCOLS, List.of());
    }
}
