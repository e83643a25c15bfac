load("//:defs.bzl", "cxx20_tool")

config_setting(
    name = "sanitized",
    define_values = {"sanitize": "true"},
)

cc_binary(
    name = "glsl-link",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["*_test.cc"],
    ),
    # Loading libstdc++ would take longer than linking a small program. Sanitizers need the loader.
    linkopts = select({
        ":sanitized": [],
        "//conditions:default": [
            "-static",
            "-no-pie",
        ],
    }),
    visibility = ["//visibility:public"],
    deps = [
        "//api",
        "//third_party:fmt",
    ],
)

cxx20_tool(
    name = "tool",
    binary = ":glsl-link",
    tags = ["manual"],
    visibility = ["//visibility:public"],
)

sh_test(
    name = "test",
    srcs = ["command_test.py"],
    data = [
        ":glsl-link",
        "//examples:programs",
    ],
)
