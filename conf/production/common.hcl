# For /etc/muster.d on every machine, beside server.hcl or client.hcl. docs/production.md has the steps.

region     = "global"
datacenter = "dc1"
data_dir   = "/var/lib/muster"

# Agents advertise their first private address. To choose one: advertise { rpc = "..." }, and likewise http and serf.
bind_addr = "0.0.0.0"

tls {
  http                   = true
  rpc                    = true
  verify_server_hostname = true
  ca_file                = "/etc/muster.d/tls/nomad-agent-ca.pem"
}

acl {
  enabled = true
}
