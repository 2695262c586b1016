# A task whose file is rendered from a key and a service, and which is signalled when either changes.
#
#   muster job run conf/jobs/banner.nomad.hcl
#   muster kv put banner/text 'Closed for lunch'
#   muster alloc logs -job banner

job "banner" {
  group "show" {
    update {
      min_healthy_time = "2s"
    }

    task "print" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "trap 'cat local/banner.txt' HUP; cat local/banner.txt; while :; do sleep 1; done"]
      }

      template {
        destination   = "local/banner.txt"
        change_mode   = "signal"
        change_signal = "SIGHUP"
        splay         = "0s"

        data = <<-EOT
          {{ keyOrDefault "banner/text" "Open" }}
          {{- range service "web" }}
            web is at {{ .Address }}:{{ .Port }}
          {{- end }}
        EOT
      }

      resources {
        cpu    = 20
        memory = 16
      }
    }
  }
}
