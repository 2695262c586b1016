package muster.client.task;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import muster.client.discovery.run.Agenda;
import muster.client.driver.Drivers;
import muster.client.logs.LogCollector;
import muster.client.task.hook.Hooks;
import muster.protocol.node.NodeInfo;

/**
 * What all tasks of a node share.
 *
 * @param inherited the part of the agent's environment that tasks get
 * @param serversHeard completes once the servers have said what this node should run
 */
public record Host(
        Loop loop,
        Agenda agenda,
        Drivers drivers,
        Hooks hooks,
        LogCollector logs,
        Supplier<NodeInfo> node,
        String region,
        Map<String, String> inherited,
        Duration maxKillTimeout,
        CompletableFuture<Boolean> serversHeard) {}
