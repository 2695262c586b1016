# A batch job: three tasks that each print a line and end.
#
#   muster job run conf/jobs/squares.nomad.hcl
#   muster alloc logs -job squares

job "squares" {
  type = "batch"

  group "workers" {
    count = 3

    task "square" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "n=$NOMAD_ALLOC_INDEX; echo \"$n squared is $((n * n))\""]
      }

      resources {
        cpu    = 20
        memory = 16
      }
    }
  }
}
