workspace(name = "glsl_link")

# Bazel asks for these repositories even when nothing uses them. One local folder answers for
# all of them, so that the build downloads nothing.
[local_repository(
    name = name,
    path = "third_party/bazel_rules",
) for name in [
    "remote_coverage_tools",
    "rules_cc",
    "rules_java",
    "rules_python",
]]

new_local_repository(
    name = "spirv_grammar",
    build_file_content = 'exports_files(glob(["*.json"]))',
    path = "/usr/include/spirv/unified1",
)
