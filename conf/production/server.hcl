# For /etc/muster.d on each server, beside common.hcl. Servers find each other through the journal.

server {
  enabled = true
}

tls {
  cert_file = "/etc/muster.d/tls/global-server-nomad.pem"
  key_file  = "/etc/muster.d/tls/global-server-nomad-key.pem"
}

# The password goes in a file of its own, which only the agent may read: journal { password = "..." }
journal {
  contact_points = ["10.0.0.1", "10.0.0.2", "10.0.0.3"]
  username       = "muster"
  retention      = "90d"

  tls {
    ca_file   = "/etc/muster.d/journal/nomad-agent-ca.pem"
    cert_file = "/etc/muster.d/journal/global-client-nomad.pem"
    key_file  = "/etc/muster.d/journal/global-client-nomad-key.pem"
  }
}
