"""The glsl_program rule, which links one program. docs/build-systems.md shows its use."""

_STAGES = ["vert", "tesc", "tese", "geom", "task", "mesh", "frag", "comp"]
_PROGRAM_SUFFIXES = {"gfx1030": ".gfx1030.elf", "header": ".h", "json": ".json"}
_CXXOPT = "//command_line_option:cxxopt"

def _suffixes(target, stages):
    if target in _PROGRAM_SUFFIXES:
        return [_PROGRAM_SUFFIXES[target]]
    if target == "spirv":
        return [".%s.spv" % stage for stage in stages]
    extension = ".hlsl" if target.startswith("hlsl") else ".metal" if target.startswith("msl") else ""
    return [".%s.%s%s" % (target, stage, extension) for stage in stages]

def _stages(sources):
    return [
        stage
        for stage in _STAGES
        for endings in [("." + stage, ".%s.glsl" % stage, ".%s.spv" % stage)]
        if any([source.basename.endswith(endings) for source in sources])
    ]

def _glsl_program_impl(ctx):
    stages = ctx.attr.stages or _stages(ctx.files.srcs)
    suffixes = [suffix for target in ctx.attr.targets for suffix in _suffixes(target, stages)]
    if not stages or not suffixes:
        fail("give a target, and a source with a stage's suffix or else `stages`")
    outputs = [ctx.actions.declare_file(ctx.label.name + suffix) for suffix in suffixes]

    # Every path is relative to the execution root, so the outputs are the same on any machine.
    roots = {file.root.path: None for file in ctx.files.hdrs}
    folders = [
        "/".join([part for part in [root, ctx.label.workspace_root, ctx.label.package, folder] if part])
        for folder in ctx.attr.includes
        for root in roots
    ]
    arguments = ctx.actions.args()
    arguments.add("-o", outputs[0].path[:-len(suffixes[0])])
    arguments.add_joined("--target", ctx.attr.targets, join_with = ",")
    arguments.add_all(ctx.attr.defines, format_each = "-D%s")
    arguments.add_all(folders, format_each = "-I%s")
    arguments.add_all([ctx.expand_location(option, ctx.attr.hdrs) for option in ctx.attr.options])
    arguments.add_all(ctx.files.srcs)
    ctx.actions.run(
        executable = ctx.executable._command,
        arguments = [arguments],
        inputs = ctx.files.srcs + ctx.files.hdrs,
        outputs = outputs,
        mnemonic = "GlslLink",
        progress_message = "Linking GLSL program %s" % ctx.label,
    )
    return [DefaultInfo(files = depset(outputs), runfiles = ctx.runfiles(outputs))]

glsl_program = rule(
    doc = "Links one program. Its outputs are NAME.vert.spv, NAME.json and so on.",
    implementation = _glsl_program_impl,
    attrs = {
        "srcs": attr.label_list(doc = "Stage files and libraries.", allow_files = True),
        "hdrs": attr.label_list(doc = "Every other file that the link reads.", allow_files = True),
        "includes": attr.string_list(doc = "Folders to search, relative to the package."),
        "defines": attr.string_list(doc = "Macros, as NAME or NAME=VALUE."),
        "targets": attr.string_list(doc = "As for --target.", default = ["spirv"]),
        "options": attr.string_list(doc = "Further flags; $(location) names a file of hdrs."),
        "stages": attr.string_list(doc = "The stages, if the sources' suffixes do not tell."),
        "_command": attr.label(default = "//cli:tool", executable = True, cfg = "exec"),
    },
)

def _as_cxx20_impl(settings, _attr):
    flags = settings[_CXXOPT]
    return {_CXXOPT: flags if "-std=c++20" in flags else flags + ["-std=c++20"]}

_as_cxx20 = transition(implementation = _as_cxx20_impl, inputs = [_CXXOPT], outputs = [_CXXOPT])

def _cxx20_tool_impl(ctx):
    tool = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = tool, target_file = ctx.executable.binary, is_executable = True)
    return [DefaultInfo(executable = tool)]

cxx20_tool = rule(
    doc = "Builds a binary as C++20, since another workspace does not read our .bazelrc.",
    implementation = _cxx20_tool_impl,
    executable = True,
    attrs = {
        "binary": attr.label(executable = True, cfg = _as_cxx20),
        "_allowlist_function_transition": attr.label(
            default = "@bazel_tools//tools/allowlists/function_transition_allowlist",
        ),
    },
)
