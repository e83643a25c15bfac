// An entry of the cache. Its checksum is made right, or no input would get past it.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "api/result_cache.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace glsl_link;
  const Digest key;
  const std::string body = ArchiveWriter()(key).bytes() + std::string(data, size);
  const std::string entry = ArchiveWriter()(DigestOf(body)).bytes() + body;
  const std::string again = EncodeCacheEntry(key, DecodeCacheEntry(key, entry));
  if (EncodeCacheEntry(key, DecodeCacheEntry(key, again)) != again) std::abort();
  return 0;
}
