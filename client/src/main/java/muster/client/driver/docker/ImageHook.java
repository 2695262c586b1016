package muster.client.driver.docker;

import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import muster.client.driver.docker.image.ImageName;
import muster.client.driver.docker.image.Images;
import muster.client.task.TaskEvents;
import muster.client.task.hook.RecoverableFailure;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskHook;
import muster.protocol.spec.driver.ConfigBlock;
import muster.protocol.spec.driver.DriverSchemas;

/** Gets a task's image before each run. It comes after the other hooks, whose files and variables the config may use. */
record ImageHook(DockerSettings settings, Images images, TaskContext task) implements TaskHook {
    @Override
    public CompletableFuture<?> prepare() throws IOException {
        ConfigBlock config = DriverSchemas.DOCKER.read(
                task.environment().interpolate(task.spec().config()));
        String archive = config.text("load");
        ContainerMounts files = new ContainerMounts(
                settings.allowances(), task.folder().task(task.spec().name()));
        Images.Order order = new Images.Order(
                ImageName.parse(config.text("image")),
                config.flag("force_pull"),
                config.block("auth"),
                config.flag("auth_soft_fail"),
                archive.isEmpty() ? null : files.file("local/" + archive));
        CompletableFuture<Boolean> image = images.obtain(
                order,
                config.duration("image_pull_timeout", settings.pulls().timeout()),
                news -> task.emit(TaskEvents.event(
                        "Driver",
                        news,
                        Map.of("driver_message", news, "image", order.image().toString()))));
        CompletableFuture<Boolean> outcome = image.exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                new RecoverableFailure(TaskEvents.driverFailure(String.valueOf(failure.getMessage())))));
        var unused = outcome.whenComplete((done, failure) -> image.cancel(false));
        return outcome;
    }

    /** A program listens on the port inside its container. */
    @Override
    public Map<String, String> environment() {
        SortedMap<String, String> variables = new TreeMap<>();
        new ConfigBlock(task.spec().config())
                .pairs("port_map")
                .forEach((label, port) -> variables.put("NOMAD_PORT_" + label, port));
        return variables;
    }
}
