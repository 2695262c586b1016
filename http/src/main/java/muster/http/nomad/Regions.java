package muster.http.nomad;

import muster.http.edge.ApiException;

/** A server answers for its own region alone. */
public final class Regions {
    private Regions() {}

    /** Lets the empty name through, which asks for no region in particular. */
    public static void requireOwn(String asked, String own) {
        if (!asked.isEmpty() && !asked.equals(own)) {
            throw ApiException.badRequest("no path to region \"%s\": this server is in \"%s\"".formatted(asked, own));
        }
    }
}
