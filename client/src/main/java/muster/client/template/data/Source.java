package muster.client.template.data;

import muster.protocol.agent.TemplateQuery;

/** Where the functions of one rendering get the cluster's data. */
public interface Source {
    /** The answer as JSON. While there is none yet it is nil, and the rendering does not count. */
    Document read(TemplateQuery query);

    /** Likewise, but an absent or empty answer does not count either. */
    Document require(TemplateQuery query);
}
