# For /etc/muster.d on each machine that runs tasks, beside common.hcl. The drivers docker, exec and java are on where they work.

client {
  enabled = true
  servers = ["10.0.0.1", "10.0.0.2", "10.0.0.3"]

  # Kept from tasks, for the system and this agent.
  reserved {
    cpu            = 500
    memory         = 512
    reserved_ports = "22,4646,8500"
  }
}

tls {
  cert_file = "/etc/muster.d/tls/global-client-nomad.pem"
  key_file  = "/etc/muster.d/tls/global-client-nomad-key.pem"
}

telemetry {
  publish_allocation_metrics = true
}
