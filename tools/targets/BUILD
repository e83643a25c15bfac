cc_binary(
    name = "worker",
    srcs = ["worker.cc"],
    deps = [
        "//third_party:fmt",
        "//tools/corpus:serve",
        "//tools/render:check",
    ],
)

cc_test(
    name = "clip_test",
    srcs = ["clip_test.cc"],
    deps = [
        "//third_party:catch2",
        "//tools/render:check",
    ],
)

[sh_test(
    name = name,
    srcs = [name + ".py"],
    data = glob(["*.py"]) + data + [
        "//cli:glsl-link",
        "//examples:programs",
        "//tools/conformance:python",
        "//tools/corpus:python",
    ],
    env = {
        "GLSL_LINK": "$(rootpath //cli:glsl-link)",
        "PYTHONPATH": ".",
    },
) for name, data in {
    "opengl_test": [
        "//tools/generate:python",
        "//tools/render:python",
    ],
    "targets_test": [
        ":worker",
        "//testdata:cases",
        "//testdata:golden.py",
        "//tools/generate:python",
        "//tools/render:python",
    ],
    "webgl_test": glob([
        "*.html",
        "*.js",
    ]),
}.items()]
