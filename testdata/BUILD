exports_files(["golden.py"])

filegroup(
    name = "cases",
    srcs = glob(["*/*", "*/*/**"]),
    visibility = ["//visibility:public"],
)

sh_test(
    name = "golden_test",
    srcs = ["golden.py"],
    data = [
        ":cases",
        "//cli:glsl-link",
    ],
    env = {"GLSL_LINK": "$(rootpath //cli:glsl-link)"},
)
