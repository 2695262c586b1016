# A client of the server in server.hcl, on the same machine. production/ has the files for a fleet.
#
#   muster agent -config conf/client.hcl

data_dir = "/var/lib/muster/client"

# Moved from 4646 so that it can share a machine with a server.
ports {
  http = 5646
}

client {
  enabled = true
  servers = ["127.0.0.1:4647"]

  # Jobs can ask for these: constraint { attribute = "${meta.rack}" ... }
  meta {
    rack = "r1"
  }

  # Kept from tasks, for the system and this agent.
  reserved {
    cpu            = 200
    memory         = 256
    reserved_ports = "22"
  }
}

# raw_exec runs tasks as the agent's user, with no isolation.
plugin "raw_exec" {
  config {
    enabled = true
  }
}
