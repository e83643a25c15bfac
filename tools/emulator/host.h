// What a driver does under docs/rdna.md: it puts a scene in memory, builds the tables, and starts
// waves with their user SGPRs.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "tools/emulator/object.h"
#include "tools/emulator/wave.h"
#include "tools/render/scene.h"

namespace glsl_link::emulator {

class Host {
 public:
  static constexpr uint32_t kRingBytes = 64 * 1024;

  Host(const Object& program, const render::Scene& drawn, Memory initial);

  const Object& object;
  const render::Scene& scene;
  Memory memory;
  uint64_t factor_ring = 0;

  Group StartGroup(const std::string& stage);
  // The hardware's own SGPRs follow the user's, unless the stage is a merged one.
  Wave& StartWave(const std::string& stage, Group& group, std::deque<Wave>& waves,
                  std::span<const uint32_t> system_sgprs = {});
  // Adds what the program has left in its writable resources.
  void ReadBack(render::Frame& frame) const;

 private:
  void SetPointer(uint32_t entry, uint64_t address);
  uint64_t AllocateTable(std::vector<uint32_t> words);
  std::vector<uint32_t> Describe(const render::Resource& resource, size_t element);
  std::map<uint32_t, uint64_t> BindResources();
  void BindAttributes();
  void BindInternalTable(const std::map<uint32_t, uint64_t>& sets);

  uint64_t text_ = 0;
  std::map<uint32_t, uint32_t> user_data_;   // By entry.
  std::map<std::string, uint64_t> written_;  // By output name.
};

}  // namespace glsl_link::emulator
