package muster.it.ui;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import muster.it.support.Agent;
import muster.it.support.Http;
import muster.it.support.Installed;
import muster.it.support.Journal;
import muster.it.support.Patiently;
import muster.it.support.Ports;

/** A cluster with ACLs and two nodes that runs a small shop, so that every page has something to show. */
final class Shop implements AutoCloseable {
    private final Path root = Installed.scratch("web-ui");
    private final Journal journal = Journal.alone(root);

    final List<Agent> workers = new ArrayList<>();

    /** A node whose agent is killed stays ready, and takes allocations that nothing has to run. */
    private final Agent server = Agent.configured(root, "server-1", Ports.free(4), """
            server { enabled = true, heartbeat_grace = "1h" }
            journal { contact_points = ["%s"] }
            acl { enabled = true }
            """.formatted(journal.address()));

    private Http api;

    void start() {
        journal.start();
        server.start();
        for (String name : List.of("worker-1", "worker-2")) {
            workers.add(Agent.client(root, name, List.of(server.rpcAddress()), "acl { enabled = true }")
                    .start());
        }
        JsonNode first = Patiently.until(
                "the first token",
                () -> server.http().put("/v1/acl/bootstrap", "").json());
        api = new Http(server.http().address(), first.get("SecretID").asText());
        workers.forEach(worker -> node(worker.name()));
    }

    void stock() {
        run(service("storefront", 5, 700, 600, "", check("storefront", "true")));
        run(service("checkout", 3, 900, 800, "", check("checkout", "true")));
        run(service("search", 2, 500, 1100, "", check("search", "echo the index is stale; exit 2"))
                .replace("min_healthy_time", "health_check = \"task_states\"\nmin_healthy_time"));
        run(service(
                "mailer", 2, 300, 256, "", "service {\nname = \"mailer\"\nprovider = \"nomad\"\nport = \"http\"\n}"));
        run(service("analytics", 2, 1000, 20_000, "", ""));
        put("/v1/ui/consul/v1/kv/shop/database/url", "postgres://db-1/shop");
        put("/v1/ui/consul/v1/kv/shop/features", "{\"reviews\": false}");
        put("/v1/ui/consul/v1/kv/shop/features", "{\n  \"reviews\": true,\n  \"giftCards\": true\n}");
        put("/v1/watch/storefront-allocations", "{\"Type\": \"allocations\", \"Job\": \"storefront\"}");
        put("/v1/watch/features", "{\"Type\": \"key\", \"Key\": \"shop/features\"}");
        awaitRollout("storefront", "successful");
        awaitRollout("checkout", "successful");
        run(service("checkout", 3, 900, 900, "canary = 1", check("checkout", "true")));
    }

    private static String check(String service, String script) {
        return """
                service {
                      name = "%s"
                      port = "http"
                      tags = ["shop", "public"]

                      check {
                        name     = "health"
                        type     = "script"
                        task     = "serve"
                        command  = "/bin/sh"
                        args     = ["-c", "%s"]
                        interval = "2s"
                        timeout  = "30s"
                      }
                    }""".formatted(service, script);
    }

    static String service(String id) {
        return service(id, 1, 20, 16, "", "");
    }

    static String service(String id, int count, int cpu, int memory, String inUpdate, String inGroup) {
        return """
                job "%s" {
                  group "web" {
                    count = %d

                    network {
                      port "http" {}
                    }

                    update {
                      max_parallel     = 5
                      min_healthy_time = "100ms"
                      %s
                    }

                    %s

                    task "serve" {
                      driver = "raw_exec"

                      config {
                        command = "/bin/sh"
                        args    = ["-c", "echo '<b>warming up</b>' >&2; while n=$((n+1)); do echo $(date +%%T) GET /cart/$n 200; sleep 1; done"]
                      }

                      resources {
                        cpu    = %d
                        memory = %d
                      }
                    }
                  }
                }
                """.formatted(id, count, inUpdate, inGroup, cpu, memory);
    }

    Http api() {
        return api;
    }

    JsonNode put(String path, String body) {
        return api.put(path, body).json();
    }

    /** Returns the index of the entry. */
    long run(String jobFile) {
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        body.set(
                "Job",
                put("/v1/jobs/parse", body.objectNode().put("JobHCL", jobFile).toString()));
        body.putObject("Submission").put("Source", jobFile).put("Format", "hcl2");
        return put("/v1/jobs", body.toString()).get("JobModifyIndex").asLong();
    }

    void awaitRollout(String job, String status) {
        Patiently.until(
                "a %s rollout of %s".formatted(status, job),
                () -> api.get("/v1/job/" + job + "/deployment")
                        .path("Status")
                        .asText()
                        .equals(status));
    }

    /** The ID of one that runs. */
    String allocationOf(String job) {
        return idOf("/v1/job/" + job + "/allocations", "ClientStatus", "running");
    }

    String node(String name) {
        return idOf("/v1/nodes", "Name", name);
    }

    private String idOf(String list, String field, String value) {
        return Patiently.until(
                value + " in " + list,
                () -> api.list(list).stream()
                        .filter(each -> each.get(field).asText().equals(value)
                                && !each.path("Status").asText().equals("initializing"))
                        .findFirst()
                        .orElseThrow()
                        .get("ID")
                        .asText());
    }

    /** Leaves a node with room for anything and no agent, in a pool of its own name. */
    void addPhantom(String name) {
        try (Agent agent = Agent.configured(root, name, Ports.free(4), """
                client {
                  enabled = true
                  servers = ["%s"]
                  node_pool = "%s"
                  network_interface = "lo"
                  cpu_total_compute = 1000000
                  memory_total_mb = 1000000
                  disk_total_mb = 10000000
                  options = { "driver.allowlist" = "raw_exec" }
                }
                plugin "raw_exec" { config { enabled = true } }
                """.formatted(server.rpcAddress(), name))) {
            node(agent.start().name());
        }
    }

    @Override
    public void close() {
        workers.forEach(Agent::close);
        server.close();
        journal.close();
    }
}
