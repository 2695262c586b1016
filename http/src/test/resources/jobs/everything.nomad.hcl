# Most kinds of block. It is parsed and never run.
job "everything" {
  ui {
    description = "d"
    link {
      label = "l"
      url = "http://x"
    }
  }
  constraint { attribute = "${attr.a}" }
  affinity {
    attribute = "${attr.a}"
    value = "x"
  }
  spread {
    attribute = "${attr.a}"
    target "a" { percent = 10 }
  }
  update { canary = 1 }
  reschedule { delay = "10s" }
  migrate { max_parallel = 2 }
  meta { a = "b" }
  group "g" {
    count = 3
    consul {}
    disconnect {}
    scaling {
      max = 5
      policy {
        a = 1
        check "x" { q = "y" }
      }
    }
    volume "v" {
      type = "host"
      source = "s"
    }
    network {
      port "a" {}
      port "b" { static = 80 }
      dns { servers = ["1.1.1.1"] }
    }
    service {
      port = "a"
      weights {}
      check_restart { limit = 2 }
      check {
        type = "http"
        path = "/"
        interval = "5s"
        timeout = "1s"
        header { A = ["b"] }
      }
    }
    task "t" {
      driver = "raw_exec"
      config {
        command = "x"
        args = ["a", 1]
      }
      env { A = "b" }
      lifecycle { hook = "prestart" }
      artifact { source = "http://x/y" }
      template {
        data = "x"
        destination = "local/x"
        wait {}
        change_script { command = "x" }
      }
      volume_mount {
        volume = "v"
        destination = "/v"
      }
      identity { env = true }
      identity {
        name = "other"
        aud = ["x"]
      }
      action "a" { command = "x" }
      dispatch_payload { file = "x" }
      service { name = "x" }
      resources {
        device "gpu" {}
      }
    }
    task "u" {
      driver = "docker"
      resources { cores = 1 }
    }
  }
}
