# Prometheus rules for Muster's promises. Scrape every agent's /v1/metrics?format=prometheus under the job "muster",
# with one Prometheus job or one "region" label for each region. docs/operations.md says what to do about each alert.
groups:
  - name: muster-nodes-stay-up
    rules:
      - alert: MusterNodeDownDuringFailover
        expr: >-
          sum by (region) (increase(nomad_nomad_heartbeat_invalidate_total[2m])) > 0
          and max by (region) (changes(nomad_nomad_leader_epoch[2m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A node was declared down around a change of leader. Check that it really was.
      - alert: MusterManyNodesSilent
        expr: nomad_nomad_heartbeat_rationed > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} silent nodes await a verdict. Suspect the network."

  - name: muster-leader-stays
    rules:
      - alert: MusterNoLeader
        expr: max by (region) (nomad_nomad_leader_is_leader) == 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: No server leads, so nothing is written or scheduled.
      - alert: MusterLeaderKeepsChanging
        expr: max by (region) (changes(nomad_nomad_leader_epoch[15m])) > 3
        labels: { severity: warning }
        annotations:
          summary: The leader changed {{ $value }} times in 15 minutes.
      - alert: MusterServersUnhealthy
        expr: min by (region) (nomad_nomad_autopilot_healthy) == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: A server is lost, trails or lacks the journal. See 'muster operator autopilot health'.
      - alert: MusterNoSpareServer
        expr: max by (region) (nomad_nomad_autopilot_failure_tolerance) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The loss of one more server would stop the region.
      - alert: MusterFlood
        expr: >-
          topk by (instance) (1, nomad_http_cost_share)
          and on (instance) sum by (instance) (rate(nomad_http_replies_total{status="429"}[2m])) > 1
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} refuses requests. The costliest: {{ $labels.route }} by {{ $labels.caller }} at {{ $labels.address }}."
      - alert: MusterCallerHoldsTooMuch
        expr: >-
          (nomad_http_held_queries + nomad_http_held_streams)
          / on (instance) group_left nomad_http_parked_limit > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.caller }} at {{ $labels.address }} holds over half of the queries that {{ $labels.instance }} admits."

  - name: muster-reloads-apply
    rules:
      - alert: MusterReloadRefused
        expr: nomad_agent_reload_refused == 1
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} refused its new configuration, and would not start with it."
      - alert: MusterCertificateExpires
        expr: nomad_agent_tls_cert_expiration_seconds < 7 * 86400 or nomad_agent_tls_ca_expiration_seconds < 30 * 86400
        labels: { severity: warning }
        annotations:
          summary: "A certificate of {{ $labels.instance }} expires in {{ $value | humanizeDuration }}."

  - name: muster-writes-are-kept
    rules:
      - alert: MusterJournalUnavailable
        expr: min by (region) (nomad_nomad_journal_available) == 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: The journal is out of reach, so writes are refused. Tasks keep running.
      - alert: MusterWritesPileUp
        expr: nomad_nomad_writes_waiting > 5000
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} writes wait on {{ $labels.instance }}."
      - alert: MusterNodeOvercommitted
        expr: nomad_client_unallocated_memory < 0 or nomad_client_unallocated_cpu < 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.host }} runs more than it offers."

  - name: muster-stays-bounded
    rules:
      - alert: MusterHeapStaysFull
        expr: min_over_time(nomad_runtime_alloc_bytes[30m]) / nomad_runtime_max_bytes > 0.7
        labels: { severity: warning }
        annotations:
          summary: "The heap of {{ $labels.instance }} stays over 70% full. Take a heap histogram."
      - alert: MusterOpenFilesRunOut
        expr: nomad_runtime_open_files / nomad_runtime_max_open_files > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} uses over 80% of its file descriptors."
      - alert: MusterEvaluationsPileUp
        expr: nomad_nomad_broker_total_ready > 1000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} evaluations wait for a scheduler."
      - alert: MusterBrokerPaused
        expr: max by (region) (nomad_nomad_broker_paused) == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The broker is still paused, so nothing is placed or replaced.

  - name: muster-history-is-kept
    rules:
      - alert: MusterCheckpointsOnHold
        expr: nomad_nomad_journal_checkpoints_on_hold == 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The leader cannot write checkpoints. Read its log, and run 'muster audit verify'.

  - name: muster-tasks-outlive-agents
    rules:
      - alert: MusterAgentDown
        expr: up{job="muster"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer. If it is a client, its tasks run on unsupervised."
