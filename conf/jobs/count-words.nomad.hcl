# A batch job that runs once for each dispatch, and counts the words of its payload.
#
#   muster job run conf/jobs/count-words.nomad.hcl
#   muster job dispatch count-words README.md
#   muster alloc logs -job count-words

job "count-words" {
  type = "batch"

  parameterized {
    payload = "required"
  }

  group "count" {
    task "wc" {
      driver = "raw_exec"

      dispatch_payload {
        file = "input.txt"
      }

      config {
        command = "/bin/sh"
        args    = ["-c", "wc -w <\"$NOMAD_TASK_DIR/input.txt\""]
      }

      resources {
        cpu    = 20
        memory = 16
      }
    }
  }
}
