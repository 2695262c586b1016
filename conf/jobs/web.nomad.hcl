# A web server that is registered as a service, with a check that gates its rollouts. It needs python3.
#
#   muster job run conf/jobs/web.nomad.hcl
#   curl 'localhost:8500/v1/health/service/web?passing'

job "web" {
  group "servers" {
    count          = 2
    shutdown_delay = "2s"

    network {
      port "http" {}
    }

    update {
      min_healthy_time = "2s"
    }

    service {
      name = "web"
      port = "http"
      tags = ["copy-${NOMAD_ALLOC_INDEX}"]

      check {
        type     = "http"
        path     = "/"
        interval = "2s"
        timeout  = "2s"

        check_restart {
          limit = 3
          grace = "10s"
        }
      }
    }

    task "serve" {
      driver = "raw_exec"

      config {
        command = "python3"
        args    = ["-m", "http.server", "--bind", "${NOMAD_IP_http}", "--directory", "local", "${NOMAD_PORT_http}"]
      }

      resources {
        cpu    = 20
        memory = 32
      }
    }
  }
}
