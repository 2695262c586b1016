# A server on loopback, to try on one machine. production/ has the files for a fleet.
#
#   muster journal -data-dir /var/lib/muster-journal
#   muster agent -config conf/server.hcl

data_dir = "/var/lib/muster/server"

server {
  enabled = true
}

# Without this block, a lone server starts a journal of its own.
journal {
  contact_points = ["127.0.0.1:9042"]
  retention      = "90d"
}
