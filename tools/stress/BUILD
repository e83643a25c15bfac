cc_binary(
    name = "worker",
    srcs = ["worker.cc"],
    linkopts = ["-lSPIRV-Tools"],
    deps = [
        "//api",
        "//tools/corpus:request",
    ],
)

sh_test(
    name = "mutants_test",
    srcs = ["mutants_test.py"],
    data = glob(["*.py"]) + [
        ":worker",
        "//testdata:golden.py",
        "//tools/corpus:python",
        "//tools/generate:python",
    ],
    env = {"PYTHONPATH": "."},
)
