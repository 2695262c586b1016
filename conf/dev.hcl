# A whole cluster in one agent, with a journal of its own. Unlike with -dev, state and tasks outlive the agent.
#
#   muster agent -config conf/dev.hcl -data-dir ~/muster-data

server {
  enabled = true
}

client {
  enabled = true
}

plugin "raw_exec" {
  config {
    enabled = true
  }
}
