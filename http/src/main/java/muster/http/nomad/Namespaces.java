package muster.http.nomad;

import muster.http.edge.ApiException;
import muster.http.edge.Request;
import muster.protocol.job.JobId;

/** Only the default namespace exists. */
public final class Namespaces {
    public static final String ALL = "*";

    private Namespaces() {}

    /** The namespace in which a request names one thing. */
    public static String of(Request request) {
        return existing(request.parameters().text("namespace"));
    }

    public static JobId job(Request request) {
        return new JobId(of(request), request.path("job"));
    }

    /** The namespace of that name, which is the default one if no single one is named. */
    public static String existing(String name) {
        if (!name.isEmpty() && !name.equals(ALL) && !name.equals(JobId.DEFAULT_NAMESPACE)) {
            throw ApiException.badRequest("namespace \"%s\" does not exist: there is only \"default\"".formatted(name));
        }
        return JobId.DEFAULT_NAMESPACE;
    }
}
