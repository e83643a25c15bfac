sh_test(
    name = "verdicts_test",
    srcs = ["verdicts_test.py"],
    data = glob([
        "*.py",
        "*.txt",
    ]) + ["//cli:glsl-link"],
    env = {"GLSL_LINK": "$(rootpath //cli:glsl-link)"},
)
