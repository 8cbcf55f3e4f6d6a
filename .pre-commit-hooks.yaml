- id: kernport-fmt
  name: kernport fmt
  description: Format CUDA, HIP and OpenCL sources.
  language: golang
  entry: kernport fmt -w
  files: '(?i)\.(cu|cuh|hip|cl|clcpp)$'

- id: kernport-migrate-check
  name: kernport migrate --check
  description: Fail if a port is not up to date with its source. Give the migration's flags and tree as args.
  language: golang
  entry: kernport migrate --check
  args: [.]
  pass_filenames: false
  always_run: true
