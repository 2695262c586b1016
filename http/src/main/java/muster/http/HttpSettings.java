package muster.http;

import java.net.InetSocketAddress;
import muster.http.edge.Limits;

/**
 * How a server's ports are set up.
 *
 * @param http where the API listens
 * @param rpc where clients dial
 * @param limits those of the API's port
 */
public record HttpSettings(InetSocketAddress http, InetSocketAddress rpc, Limits limits, JobSettings jobs) {
    public static HttpSettings at(InetSocketAddress http, InetSocketAddress rpc) {
        return new HttpSettings(http, rpc, Limits.DEFAULT, JobSettings.DEFAULT);
    }
}
