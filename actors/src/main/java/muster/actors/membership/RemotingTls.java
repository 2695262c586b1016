package muster.actors.membership;

import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import muster.protocol.tls.Handshake;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import scala.Option;

/** Gives Pekko's remoting the agent's present credentials, for each connection anew. */
record RemotingTls(Handshake handshake) implements SSLEngineProvider {
    @Override
    public SSLEngine createServerSSLEngine(String hostname, int port) {
        return handshake.accepting();
    }

    @Override
    public SSLEngine createClientSSLEngine(String hostname, int port) {
        return handshake.dialling();
    }

    /** The handshake has checked the peer's name already. */
    @Override
    public Option<Throwable> verifyClientSession(String hostname, SSLSession session) {
        return Option.empty();
    }

    @Override
    public Option<Throwable> verifyServerSession(String hostname, SSLSession session) {
        return Option.empty();
    }
}
