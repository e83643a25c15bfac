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
    "compile_test",
    "execution_test",
    "link_test",
]]

filegroup(
    name = "python",
    srcs = glob(["*.py"]),
    visibility = ["//tools:__subpackages__"],
)
