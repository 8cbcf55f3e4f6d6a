version: "3"

tasks:
  default:
    cmds: [task --list]
    silent: true

  build:
    desc: Build ./kernport
    cmds: [go build -o kernport ./cmd/kernport]

  dist:
    desc: Make dist/kernport-OS-ARCH.tar.gz, which holds kernport with its backend
    cmds: [scripts/dist]

  cross:
    desc: Build dist/bin/OS-ARCH/kernport for Linux, macOS and Windows, on amd64 and arm64
    cmds:
      - for: { matrix: { OS: [linux, darwin, windows], ARCH: [amd64, arm64] } }
        cmd: CGO_ENABLED=0 GOOS={{.ITEM.OS}} GOARCH={{.ITEM.ARCH}} go build -trimpath -o dist/bin/{{.ITEM.OS}}-{{.ITEM.ARCH}}/ ./cmd/kernport

  check-portable:
    desc: Build for the system that shares the least with Linux
    cmds: [CGO_ENABLED=0 GOOS=windows GOARCH=arm64 go build -trimpath ./...]

  tools:
    desc: Install the compilers and the browser that check kernport's output
    deps: ["tools:debian", "tools:conda", "tools:rocm"]

  tools:debian:
    internal: true
    status:
      - command -v "${HIPCC:-hipcc}" && command -v g++ && command -v patch && command -v make && command -v oclgrind
      - command -v zsh && command -v fish && command -v groff
      - command -v git && command -v "${CHROMIUM:-chromium-headless-shell}"
    cmds: [scripts/apt-install g++ make patch oclgrind hipcc libamdhip64-dev rocm-device-libs git zsh fish groff-base chromium-headless-shell]

  tools:conda:
    internal: true
    cmds:
      - scripts/conda-install cuda nvcc cuda-version=13.2 cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev cuda-cccl cuda-nvrtc-dev
      # The -dev packages hold the headers. They depend on 1.3 GB of libraries, which no test links.
      - scripts/conda-install cuda-libraries nccl.h --no-deps libcublas-dev=13.3 libcufft-dev=12.2 libcurand-dev=10.4.2 libcusolver-dev=12.1
        libcusparse-dev=12.7.9 libcudnn-dev=9.20 libnpp-dev=13.1.0 libnvjpeg-dev=13.0.4 cuda-nvtx-dev=13.2 cuda-nvml-dev=13.2 cuda-profiler-api=13.2 nccl=2.29
      - scripts/conda-install cmake cmake cmake=4
      - scripts/conda-install sccache sccache sccache
      - scripts/conda-install backend clang-19 clang-19=19.1.7 lld=19 llvm-spirv-19 spirv-tools rocm-device-libs=6.4.3 opencl-headers ocl-icd pocl-cpu=7.1
      - scripts/conda-install intel ../etc/OpenCL/vendors/intel-ocl-cpu.icd intel-opencl-rt=2026.2

  tools:rocm:
    internal: true
    cmds:
      - scripts/rocm-headers rocm-6 sid
      - scripts/rocm-headers rocm-7 experimental

  test-go-only:
    desc: Run go test ./... with only Go and git on PATH, as on a fresh machine
    vars:
      BIN: { sh: mktemp -d }
    cmds:
      - defer: rm -rf {{.BIN}}
      - ln -s "$(go env GOROOT)/bin/go" "$(command -v git)" {{.BIN}}
      - env PATH={{.BIN}} go test ./... {{.CLI_ARGS}}

  test:
    desc: Install the compilers and the browser, and run all tests, with those behind the tag toolchain
    deps: [tools]
    cmds:
      # An update of the system's headers would outdate these.
      - rm -rf .tools/precompiled
      - go test -tags toolchain -timeout 18m ./... {{.CLI_ARGS}}

  race:
    desc: Run the tests of concurrent code that need no compiler under the race detector
    env:
      GORACE: atexit_sleep_ms=0
    cmds:
      - go test -race ./translate ./internal/front/unit ./internal/project/migrate ./cmd/kernport -skip TestNothingIsLostAtAnyPoint
        -run 'Cores|Twice|Header|Include|Run|Scripts/^(diff|fmt|hipify-again|migrate-(again|in-place)|translate-outputs)$'

  fuzz:
    desc: "Run each fuzz target in turn: task fuzz TIME=10m"
    cmds:
      - |
        for package in $(go list -tags toolchain ./...); do
          for target in $(go test -tags toolchain -list '^Fuzz' "$package" | grep '^Fuzz' || true); do
            go test -tags toolchain "$package" -run '^$' -fuzz "^$target\$" -fuzztime {{.TIME | default "10s"}} -fuzzminimizetime 100x || exit 1
          done
        done

  lint:
    desc: Run go vet and golangci-lint
    env:
      # A cache that checkouts share gives findings at another checkout's paths, where generated code is not recognised.
      GOLANGCI_LINT_CACHE: "{{.ROOT_DIR}}/.tools/lint-cache"
    cmds:
      - scripts/conda-install dev golangci-lint golangci-lint=2
      - go vet -tags toolchain ./...
      - golangci-lint run

  generate:
    desc: Regenerate the parser from grammar/*.g4
    cmds:
      - scripts/conda-install dev antlr4 antlr=4.13.2
      - grammar/generate.sh {{.OUT}}

  check-generated:
    desc: Fail if the committed parser is not what the grammar gives
    vars:
      OUT: { sh: mktemp -d }
    cmds:
      - defer: rm -rf {{.OUT}}
      - task: generate
        vars: { OUT: "{{.OUT}}" }
      - cd {{.OUT}} && find . -type f | while read -r file; do cmp "$file" "{{.ROOT_DIR}}/$file" || exit 1; done

  bench:
    desc: "Time the command beside its peers: task bench CORPUS=DIR [HIPIFY_PERL=SCRIPT HIPIFY_TORCH=CLONE CLANG_FORMAT=PROGRAM BASELINE=KERNPORT SAMPLE=N RUNS=N ONLY=REGEXP]"
    env:
      KERNPORT_CORPUS: "{{if .CORPUS}}{{if osIsAbs .CORPUS}}{{.CORPUS}}{{else}}{{joinPath .USER_WORKING_DIR .CORPUS}}{{end}}{{end}}"
      KERNPORT_SAMPLE: "{{.SAMPLE}}"
      HIPIFY_PERL: "{{.HIPIFY_PERL}}"
      HIPIFY_TORCH: "{{.HIPIFY_TORCH}}"
      CLANG_FORMAT: "{{.CLANG_FORMAT}}"
      KERNPORT_BASELINE: "{{if .BASELINE}}{{if osIsAbs .BASELINE}}{{.BASELINE}}{{else}}{{joinPath .USER_WORKING_DIR .BASELINE}}{{end}}{{end}}"
    cmds:
      - go test -tags toolchain -p 1 -timeout 0 -run '^$' -bench '{{.ONLY | default "ToHIP$|Translate$|Fmt|Migrate|TwoCores|SmallFile|TenTimes|RunAfterEdit|Table$"}}' -benchtime {{.RUNS | default 5}}x ./translate ./cmd/kernport
