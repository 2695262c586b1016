# A web server that is registered as a service, with a check that gates its rollouts. It needs python3.
#
#   muster job run conf/jobs/web.nomad.hcl
#   muster catalog service web
#   muster job run -var page=home.html conf/jobs/web.nomad.hcl    # a bad version, which is rolled back

variable "page" {
  description = "The file that the task writes. The check asks for index.html."
  default     = "index.html"
}

job "web" {
  group "servers" {
    count = 2

    # Time for a load balancer to notice that an instance has left.
    shutdown_delay = "2s"

    network {
      port "http" {}
    }

    # A new version starts beside the old one, and replaces it only if its check passes.
    update {
      canary            = 1
      auto_promote      = true
      auto_revert       = true
      min_healthy_time  = "2s"
      healthy_deadline  = "20s"
      progress_deadline = "30s"
    }

    migrate {
      min_healthy_time = "2s"
    }

    service {
      name = "web"
      port = "http"
      tags = ["traefik.enable=true", "traefik.http.routers.web.rule=PathPrefix(`/`)"]

      # No traffic until it is promoted.
      canary_tags = ["canary"]

      check {
        type     = "http"
        path     = "/index.html"
        interval = "2s"
        timeout  = "2s"

        check_restart {
          limit = 3
          grace = "30s"
        }
      }
    }

    task "serve" {
      driver = "raw_exec"

      config {
        command = "python3"
        args    = ["-m", "http.server", "--bind", "${NOMAD_IP_http}", "--directory", "local", "${NOMAD_PORT_http}"]
      }

      template {
        destination = "local/${var.page}"
        data        = "{{ env \"NOMAD_ALLOC_NAME\" }} on {{ env \"node.unique.name\" }}\n"
      }

      resources {
        cpu    = 20
        memory = 32
      }
    }
  }
}
