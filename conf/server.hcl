# A server. Run several with this same file: they find each other through the journal.
#
#   muster journal -data-dir /var/lib/muster-journal
#   muster agent -config conf/server.hcl

data_dir = "/var/lib/muster/server"

# To serve other machines, uncomment both lines. Muster has no TLS and no ACLs yet, so whoever can reach
# ports 4646 to 4648 can run commands on every client: do this only on a network you trust.
# bind_addr              = "{{ GetPrivateIP }}"
# allow_insecure_network = true

server {
  enabled = true
}

# Without this block, a lone server starts a journal of its own.
journal {
  contact_points = ["127.0.0.1:9042"]
  retention      = "90d"
}
