// Definitions that keep the linker from taking parts of glslang that never run here.
#include <iosfwd>
#include <vector>

namespace spv {
class SpvBuildLogger;
}

namespace glslang {

class TIntermediate;
struct SpvOptions;
using SpirvWords = std::vector<unsigned int>;

// glslang has this beside its own driver, which would bring HLSL and the I/O mapper with it.
int GetKhronosToolId() { return 8; }

// GlslangToSpv calls these only for options that we never give. They would bring SPIRV-Tools, with
// its megabytes of code and its static initialisers.
void SpirvToolsDisassemble(std::ostream&, const SpirvWords&) {}
void SpirvToolsStripDebugInfo(const TIntermediate&, SpirvWords&, spv::SpvBuildLogger*) {}
void SpirvToolsTransform(const TIntermediate&, SpirvWords&, spv::SpvBuildLogger*,
                         const SpvOptions*) {}
void SpirvToolsValidate(const TIntermediate&, SpirvWords&, spv::SpvBuildLogger*, bool) {}

}  // namespace glslang
