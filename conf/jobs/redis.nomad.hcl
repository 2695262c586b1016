# A container, with a port and a check. It needs Docker or Podman on the client.
#
#   muster job run conf/jobs/redis.nomad.hcl
#   muster catalog service redis

job "redis" {
  group "cache" {
    network {
      port "db" {
        to = 6379
      }
    }

    service {
      name = "redis"
      port = "db"

      check {
        type     = "tcp"
        interval = "5s"
        timeout  = "2s"
      }
    }

    task "redis" {
      driver = "docker"

      config {
        image = "redis:7"
        ports = ["db"]
      }

      resources {
        cpu    = 100
        memory = 128
      }
    }
  }
}
