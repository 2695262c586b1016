package muster.cli.config;

import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The keys and blocks of Nomad's configuration that Muster does not act on, and what it does about each. */
final class ForeignKeys {
    enum Stance {
        /** Muster does what the key is for without being told. */
        NEEDLESS,
        IGNORED,
        /** It asks for a protection, so running without it would be worse than not running. */
        REFUSED_IF_ON
    }

    record Treatment(Stance stance, String reason) {}

    private static final SortedMap<String, Treatment> BY_PATH = new TreeMap<>();

    static {
        Treatment needless = new Treatment(Stance.NEEDLESS, "");
        add(needless, "", "disable_update_check disable_anonymous_signature leave_on_interrupt leave_on_terminate");
        add(needless, "server.", "rejoin_after_leave");
        add(needless, "client.server_join.", "retry_interval");
        add(needless, "telemetry.", "collection_interval prometheus_metrics publish_node_metrics");

        add(needless, "tls.", "tls_prefer_server_cipher_suites");

        add(needless, "acl.", "token_ttl policy_ttl role_ttl");
        add(ignored("a port takes either TLS or plain connections, never both"), "tls.", "rpc_upgrade_mode");
        add(ignored("there is no gossip key: tls.rpc encrypts the traffic between servers"), "server.", "encrypt");
        add(
                ignored("scripts come only from an agent's own configuration, never through the API"),
                "",
                "enable_script_checks");
        Treatment noRaft = ignored("Muster keeps its state in the journal, not in Raft");
        add(noRaft, "", "autopilot");
        add(noRaft, "server.", """
                raft_protocol raft_multiplier raft_boltdb raft_snapshot_threshold raft_snapshot_interval
                raft_trailing_logs non_voting_server redundancy_zone upgrade_version""");

        add(ignored("the web UI is always served at /ui, and has no settings"), "", "ui");

        Treatment unsupported = ignored("Muster does not support it");
        add(unsupported, "", """
                audit consul vault sentinel keyring reporting rpc eventlog enable_syslog syslog_facility
                http_api_response_headers log_file log_include_location log_rotate_bytes log_rotate_duration
                log_rotate_max_files plugin_dir""");
        add(unsupported, "server.", """
                client_introduction csi_plugin_gc_threshold
                csi_volume_claim_gc_interval csi_volume_claim_gc_threshold data_dir
                deploy_query_rate_limit enable_event_broker enabled_schedulers event_buffer_size job_default_priority
                job_max_count job_max_priority license_path
                plan_rejection_tracker root_key_gc_interval root_key_gc_threshold search
                start_timeout""");
        add(unsupported, "client.", """
                alloc_mounts_dir
                client_max_port client_min_port common_plugin_dir cpu_disable_dmidecode
                disk_free_mb drain_on_shutdown fingerprint gc_parallel_destroys
                gc_volumes_on_node_gc host_network host_volume_plugin_dir host_volumes_dir network_speed
                no_host_uuid node_max_allocs nomad_service_discovery preferred_address_family reservable_cores
                reserved.cores server_join.retry_max server_join.start_join users""");
        add(unsupported, "client.artifact.", """
                disable_filesystem_isolation filesystem_isolation_extra_paths gcs_timeout hg_timeout s3_timeout""");
        add(unsupported, "client.template.", """
                block_query_wait consul_retry max_stale nomad_retry use_client_consul_token vault_retry wait
                wait_bounds""");
        add(unsupported, "limits.", """
                https_handshake_timeout rpc_handshake_timeout rpc_max_conns_per_client""");
        add(unsupported, "telemetry.", """
                allowed_metadata_keys_in_metrics circonus_api_app circonus_api_token circonus_api_url circonus_broker_id
                circonus_broker_select_tag circonus_check_display_name circonus_check_force_metric_activation
                circonus_check_id circonus_check_instance_id circonus_check_search_tag circonus_check_tags
                circonus_submission_interval circonus_submission_url datadog_address datadog_tags
                disable_allocation_hook_metrics disable_dispatched_job_summary_metrics disable_hostname
                disable_quota_utilization_metrics disable_rpc_rate_metrics_labels filter_default
                in_memory_collection_interval in_memory_retention_period include_alloc_metadata_in_metrics
                prefix_filter statsd_address statsite_address use_node_name""");
        add(unsupported, "plugin.raw_exec.", "args config.no_cgroups");
        add(unsupported, "plugin.", "exec.args exec.config.no_pivot_root java.args");
        add(unsupported, "plugin.docker.", """
                args config.infra_image_pull_timeout config.nvidia_runtime config.oom_score_adj
                config.windows_allow_insecure_container_admin""");
        add(needless, "plugin.docker.config.", "container_exists_attempts gc.dangling_containers.creation_grace");
        add(refused("Muster reaches a container engine only through a local socket"), "plugin.docker.config.", "tls");
    }

    private ForeignKeys() {}

    static Set<String> paths() {
        return Collections.unmodifiableSet(BY_PATH.keySet());
    }

    static Optional<Treatment> treatment(String path) {
        if (path.matches("plugin\\.[^.]+") && !path.matches("plugin\\.(docker|raw_exec|exec|java)")) {
            return Optional.of(ignored("Muster has no such driver"));
        }
        return Optional.ofNullable(BY_PATH.get(path));
    }

    private static Treatment ignored(String reason) {
        return new Treatment(Stance.IGNORED, reason);
    }

    private static Treatment refused(String reason) {
        return new Treatment(Stance.REFUSED_IF_ON, reason);
    }

    private static void add(Treatment treatment, String block, String names) {
        Stream.of(names.split("\\s+", -1)).forEach(name -> BY_PATH.put(block + name, treatment));
    }
}
