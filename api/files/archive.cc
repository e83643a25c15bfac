#include "api/files/archive.h"

#include <xxhash.h>

namespace glsl_link {

Digest DigestOf(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

}  // namespace glsl_link
