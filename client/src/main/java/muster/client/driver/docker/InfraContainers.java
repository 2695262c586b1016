package muster.client.driver.docker;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ExecutionException;
import muster.client.driver.docker.engine.Engine;
import muster.client.driver.docker.engine.Request;
import muster.client.driver.docker.image.ImageName;
import muster.client.driver.docker.image.Images;
import muster.client.network.NetworkHolder;
import muster.client.os.PortableTool;
import muster.client.os.Program;
import muster.client.os.SystemFiles;
import muster.protocol.schema.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Idle containers that hold allocations' networks, since Docker lets a container join only another container's. Unless the
 * client names an image for them, one is made of the host's {@code sleep}, so that no registry is needed.
 */
final class InfraContainers implements NetworkHolder {
    private record OwnImage(ImageName name, List<String> command) {}

    private final Engine engine;
    private final Images images;
    private final DockerSettings settings;
    private @Nullable OwnImage own;

    InfraContainers(Engine engine, Images images, DockerSettings settings) {
        this.engine = engine;
        this.images = images;
        this.settings = settings;
    }

    @Override
    public String nameFor(String allocationId) {
        return "nomad_init_" + allocationId;
    }

    @Override
    public Path start(String name, String hostname, Path owner) throws IOException {
        ObjectNode container = Engine.object().put("Hostname", hostname);
        container.putObject("Labels").put(Housekeeping.OWNER, owner.toString());
        container
                .putObject("HostConfig")
                .put("NetworkMode", "none")
                .putArray("CapDrop")
                .add("ALL");
        if (settings.infraImage().isEmpty()) {
            OwnImage image = ownImage();
            // It ignores SIGTERM as process 1, which would hold up an engine that shuts down.
            container
                    .put("Image", image.name().toString())
                    .put("User", "65534:65534")
                    .put("StopSignal", "SIGKILL");
            image.command().forEach(container.putArray("Cmd")::add);
        } else {
            container.put(
                    "Image", pulled(ImageName.parse(settings.infraImage())).toString());
        }
        String id = engine.create(name, container);
        engine.ask(Request.post("containers", id, "start"), Engine.LONG);
        int pid =
                engine.inspect(id).map(found -> found.at("/State/Pid").asInt()).orElse(0);
        if (!SystemFiles.read("/proc/" + pid + "/cgroup").orElse("").contains(id)) {
            throw new IOException("container " + name + " has ended, or the client cannot see the engine's processes");
        }
        return Path.of("/proc/" + pid + "/ns/net");
    }

    private ImageName pulled(ImageName image) throws IOException {
        try {
            images.obtain(Images.Order.of(image), settings.pulls().timeout(), news -> {})
                    .get();
            return image;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the agent is stopping", e);
        }
    }

    /** It is looked for each time, since anyone may prune images. */
    private synchronized OwnImage ownImage() throws IOException {
        if (own != null && images.idOf(own.name()).isPresent()) {
            return own;
        }
        PortableTool sleep = PortableTool.named("sleep");
        Bytes archive = pack(sleep.files());
        List<String> command =
                new ArrayList<>(sleep.command(file -> Path.of("/").resolve(file.getFileName())));
        command.add("infinity");
        ImageName name = new ImageName(
                "localhost/muster-pause",
                HexFormat.of().formatHex(Bytes.sha256(archive).toArray(), 0, 6));
        if (images.idOf(name).isEmpty()) {
            engine.ask(
                    Request.post("images", "create")
                            .with("fromSrc", "-")
                            .with("repo", name)
                            .archive(archive.toArray()),
                    Engine.LONG);
        }
        own = new OwnImage(name, command);
        return own;
    }

    private static Bytes pack(List<Path> files) throws IOException {
        List<String> tar = new ArrayList<>(List.of(SystemFiles.requiredTool("tar"), "-chf", "-"));
        files.forEach(file ->
                tar.addAll(List.of("-C", String.valueOf(file.getParent()), String.valueOf(file.getFileName()))));
        Program.Result packed = Program.run(new ProcessBuilder(tar), new byte[0], Engine.BRIEF);
        if (packed.code() != 0) {
            throw new IOException("tar cannot pack " + files + "; name an infra_image in the client's docker plugin");
        }
        return packed.output();
    }

    @Override
    public boolean isRunning(String name) throws IOException {
        return engine.inspect(name)
                .map(found -> found.path("State"))
                .filter(Container::isAlive)
                .isPresent();
    }

    @Override
    public void remove(String name) throws IOException {
        engine.remove(name);
    }
}
