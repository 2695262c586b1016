package muster.client.template;

import java.util.List;

/**
 * The client's {@code template} block.
 *
 * @param readsHostFiles whether {@code source} and the {@code file} function may name any file of the node
 */
public record TemplateSettings(List<String> deniedFunctions, boolean readsHostFiles) {
    public static final TemplateSettings DEFAULT = new TemplateSettings(List.of(), false);
}
