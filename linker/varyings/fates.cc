#include "linker/varyings/fates.h"

#include <fmt/core.h>

#include <string>

#include "ir/interface.h"
#include "ir/opt/liveness.h"
#include "linker/varyings/slots.h"

namespace glsl_link::linker::varyings {

using namespace ir;

namespace {

using Kind = VaryingFate::Kind;

Kind KindOf(const Varying& varying, LaneMask all) {
  if (varying.pin) return Kind::kKept;
  if (varying.needed == 0) {
    return varying.merged != 0     ? Kind::kMerged
           : varying.replaced != 0 ? Kind::kReplaced
                                   : Kind::kRemoved;
  }
  if (varying.is_packed) return Kind::kPacked;
  return varying.needed != all && varying.has_movable_lanes && varying.read != 0 ? Kind::kShrunk
                                                                                 : Kind::kKept;
}

std::string ReasonFor(const Boundary& boundary, const Varying& varying) {
  const Module& producer = boundary.producer;
  const Type type = producer.PointeeOf(varying.output);
  const auto lanes = [&](LaneMask mask) {
    const std::string swizzle = SwizzleText(producer, type, mask);
    return swizzle.empty() ? "it" : swizzle;
  };
  std::string reason;
  const auto add = [&](const std::string& clause) {
    reason += (reason.empty() ? "" : "; ") + clause;
  };
  const LaneMask known = varying.replaced | varying.merged;
  const std::string_view later = Name(boundary.consumer.stage);
  if (varying.pin) {
    add(*varying.pin);
  } else if (!varying.input) {
    add(fmt::format("the {} stage does not declare it", later));
  } else if (const LaneMask unread = AllContent(producer, varying.output) & ~(varying.read | known);
             unread != 0 && (varying.has_movable_lanes || varying.read == 0)) {
    add(fmt::format("the {} stage does not use {}", later, lanes(unread)));
  }
  if (known != 0) add(lanes(known) + " " + varying.origin);
  if (!varying.pin && varying.read == 0 && varying.needed != 0) {
    add(fmt::format("the {} stage reads it back", Name(producer.stage)));
  }
  if (!varying.place.empty()) add("at " + varying.place);
  return reason;
}

}  // namespace

std::vector<VaryingFate> DescribeFates(const Boundary& boundary) {
  const Module& producer = boundary.producer;
  std::vector<VaryingFate> fates;
  for (const Varying& varying : boundary.varyings) {
    if (!varying.output) continue;
    fates.push_back({producer.symbol(varying.output).name,
                     GlslName(producer, PerVertexType(producer, varying.output)),
                     DeclaredAt(producer, varying.output),
                     KindOf(varying, AllContent(producer, varying.output)),
                     ReasonFor(boundary, varying)});
  }
  return fates;
}

}  // namespace glsl_link::linker::varyings
