package muster.persistence.checkpoint;

import muster.persistence.log.Position;
import muster.protocol.schema.Bytes;

/**
 * Describes one checkpoint. It is stored after the chunks, so a checkpoint that has one is whole.
 *
 * @param digest the SHA-256 of the chunks together
 */
public record Manifest(Position position, int chunks, Bytes digest) {}
