# A watch, and a service with a check. Any agent takes them.
#
#   muster agent -dev -config conf/watch.hcl
#   curl -X PUT -d hello localhost:8500/v1/kv/greeting
#   cat greetings.log
#   muster reload    # after an edit; a watch that did not change does not fire

watches = [
  {
    type    = "key"
    key     = "greeting"
    handler = "echo \"index $CONSUL_INDEX: $(cat)\" >> greetings.log"
  },
]

service {
  name = "muster-api"
  port = 4646

  check {
    http     = "http://127.0.0.1:4646/v1/status/leader"
    interval = "10s"
  }
}
