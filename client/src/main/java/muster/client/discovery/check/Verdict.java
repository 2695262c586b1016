package muster.client.discovery.check;

import muster.protocol.agent.CheckStatus;

/** How a check stands, and what it last said. */
public record Verdict(CheckStatus status, String output) {}
