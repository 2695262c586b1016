# A periodic job: every quarter of an hour, it prints how full the disk is.
#
#   muster job run conf/jobs/disk-report.nomad.hcl
#   muster job periodic force disk-report
#   muster job status disk-report
#   muster alloc logs -job disk-report

job "disk-report" {
  type = "batch"

  periodic {
    crons            = ["*/15 * * * *"]
    time_zone        = "UTC"
    prohibit_overlap = true
  }

  group "report" {
    task "df" {
      driver = "raw_exec"

      config {
        command = "df"
        args    = ["-h", "."]
      }

      resources {
        cpu    = 20
        memory = 16
      }
    }
  }
}
