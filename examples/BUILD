filegroup(
    name = "programs",
    srcs = glob([
        "forward/**",
        "terrain/**",
    ]) + ["programs.json"],
    visibility = ["//visibility:public"],
)

cc_binary(
    name = "link",
    srcs = ["c/link.c"],
    deps = ["//api:shared"],
)

cc_binary(
    name = "draw",
    srcs = glob(["vulkan/*"]),
    linkopts = [
        "-lpng",
        "-lvulkan",
    ],
    deps = ["//api:shared"],
)

sh_test(
    name = "test",
    srcs = ["examples_test.py"],
    data = [
        ":draw",
        ":link",
        ":programs",
        "//:README.md",
        "//api:libglsl_link.so.0",
        "//cli:glsl-link",
    ],
)
