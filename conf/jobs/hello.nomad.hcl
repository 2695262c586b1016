# A service that needs only /bin/sh.
#
#   muster job run conf/jobs/hello.nomad.hcl
#   muster alloc logs -f -job hello
#   muster job run -var greeting=Hi -var count=3 conf/jobs/hello.nomad.hcl

variable "greeting" {
  type    = string
  default = "Hello"
}

variable "count" {
  type    = number
  default = 2
}

job "hello" {
  group "greeters" {
    count = var.count

    update {
      min_healthy_time = "2s"
    }

    task "greet" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "while :; do echo \"$GREETING from $NOMAD_ALLOC_NAME\"; sleep 2; done"]
      }

      env {
        GREETING = var.greeting
      }

      resources {
        cpu    = 20
        memory = 16
      }
    }
  }
}
