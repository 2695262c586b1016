package muster.protocol.acl;

import java.util.List;

/** A named set of policies. Tokens name it by its identifier, so it can be renamed. */
public record Role(String id, String name, String description, List<String> policies) {}
