package muster.protocol.spec;

import java.util.List;
import muster.protocol.spec.field.Field;

public record JobUi(String description, @Field(hcl = "link") List<Link> links) {

    public record Link(String label, @Field(json = "URL") String url) {}
}
