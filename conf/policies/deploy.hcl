# For a pipeline that runs jobs in the default namespace and reads their logs.
namespace "default" {
  policy       = "read"
  capabilities = ["submit-job", "dispatch-job", "read-logs"]

  variables {
    path "nomad/jobs/*" {
      capabilities = ["write", "list"]
    }
  }
}

node {
  policy = "read"
}
