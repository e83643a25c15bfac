[sh_test(
    name = name,
    srcs = [name + ".py"],
    data = glob([
        "*.py",
        "*.txt",
    ]) + ["//cli:glsl-link"],
    env = {
        "GLSL_LINK": "$(rootpath //cli:glsl-link)",
        "PYTHONPATH": ".",
    },
) for name in [
    "execution_test",
    "verdicts_test",
]]

filegroup(
    name = "python",
    srcs = glob(["*.py"]),
    visibility = ["//tools:__subpackages__"],
)
