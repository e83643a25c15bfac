#include "api/link/unit_cache.h"

#include <algorithm>
#include <cctype>

#include "ir/read/spirv/unit.h"

namespace glsl_link {
namespace {

bool IsNameCharacter(unsigned char character) {
  return std::isalnum(character) || character == '_';
}

// Whether the preprocessor may make a name that the text does not spell in one piece.
bool MayJoinNames(std::string_view text) {
  if (text.find("##") != std::string_view::npos) return true;
  for (size_t at = text.find('\\', 1); at != std::string_view::npos; at = text.find('\\', at + 1)) {
    if (IsNameCharacter(text[at - 1]) || text[at - 1] == '#') return true;
  }
  return false;
}

// Whether defining the macro can do no more than replace its name.
bool IsPlain(const ir::Macro& macro) {
  return std::ranges::all_of(macro.name, IsNameCharacter) && !macro.name.starts_with("GL_") &&
         macro.name.find("__") == std::string::npos && macro.name != "defined" &&
         !std::isdigit(static_cast<unsigned char>(macro.name[0])) &&
         std::ranges::all_of(macro.value.value_or(""), [](char character) {
           return IsNameCharacter(character) || character == '.' || character == '-';
         });
}

Digest SourceKey(const ir::GlslSource& source, const ir::CompileOptions& options) {
  ArchiveWriter key;
  const ir::Version version = options.default_version.value_or(ir::Version{});
  key(source.name, DigestOf(source.text), source.stage, options.include_folders, options.dialect,
      options.environment, version.number, version.profile, options.limits.extensions,
      options.is_whole_stage);
  for (size_t index = 0; index < ir::kLimitCount; ++index) {
    const auto limit = static_cast<ir::Limit>(index);
    key(options.limits[limit], options.limits.IsSet(limit));
  }
  return key.digest();
}

Digest CompilationKey(Digest source_key, const ir::GlslSource& source,
                      const ir::CompileOptions& options, const std::set<std::string>& paths,
                      FileSnapshot& files) {
  ArchiveWriter key;
  key(source_key, paths.size());
  std::vector<std::string_view> texts = {source.text};
  for (const std::string& path : paths) {
    const FileSnapshot::File& file = files.Peek(path);
    key(path, file.digest);
    if (file.text) texts.emplace_back(*file.text);
  }
  for (const ir::Macro& macro : options.macros) {
    if (macro.value) texts.emplace_back(*macro.value);
  }
  const bool any_name = std::ranges::any_of(texts, MayJoinNames);
  for (const ir::Macro& macro : options.macros) {
    const auto names_it = [&](std::string_view text) {
      return text.find(macro.name) != std::string_view::npos;
    };
    if (any_name || !IsPlain(macro) || std::ranges::any_of(texts, names_it)) {
      key(macro.name, macro.value);
    }
  }
  return key.digest();
}

std::shared_ptr<const Compilation> CompileAfresh(const ir::GlslSource& source,
                                                 ir::CompileOptions options, FileSnapshot& files) {
  auto compilation = std::make_shared<Compilation>();
  options.read_include = [&](const std::string& path) {
    compilation->includes.insert(path);
    return files.Use(path);
  };
  if (auto unit = ir::CompileGlsl(source, options, compilation->diagnostics)) {
    compilation->units.push_back(std::move(unit));
  }
  return compilation;
}

// An estimate, from the heaps of real shaders.
size_t BytesOf(const Compilation& compilation) {
  constexpr size_t kFixedBytes = 16 << 10;
  constexpr size_t kBytesPerValue = 200;
  constexpr size_t kBytesPerDeclaration = 600;
  size_t bytes = kFixedBytes;
  size_t declarations = compilation.diagnostics.all().size();
  for (const std::shared_ptr<const ir::Unit>& unit : compilation.units) {
    bytes += kBytesPerValue * unit->module.value_count();
    declarations += unit->declarations.functions.size();
    for (const ir::Global& global : unit->declarations.globals) {
      declarations += 1 + global.type.members.size();
    }
  }
  return bytes + kBytesPerDeclaration * declarations;
}

}  // namespace

// Makes other threads wait for a compilation, instead of repeating it.
class UnitCache::Claim {
 public:
  // Takes the lock, which it releases.
  Claim(UnitCache& cache, Digest key, std::unique_lock<std::mutex> /*lock*/)
      : cache_(cache), key_(key) {
    cache_.compiling_.insert(key_);
    ++cache_.statistics_.units_compiled;
  }
  Claim(const Claim&) = delete;
  ~Claim() {
    const std::lock_guard lock(cache_.mutex_);
    cache_.compiling_.erase(key_);
    cache_.compiled_.notify_all();
  }

 private:
  UnitCache& cache_;
  Digest key_;
};

std::shared_ptr<const Compilation> UnitCache::Compile(const ir::GlslSource& source,
                                                      const ir::CompileOptions& options,
                                                      FileSnapshot& files) {
  std::unique_lock lock(mutex_);
  if (budget_ == 0) {
    ++statistics_.units_compiled;
    lock.unlock();
    return CompileAfresh(source, options, files);
  }
  lock.unlock();
  const Digest source_key = SourceKey(source, options);
  std::set<std::string> paths;
  Digest key;
  lock.lock();
  do {
    paths = PathsOf(source_key);
    lock.unlock();
    key = CompilationKey(source_key, source, options, paths, files);
    lock.lock();
    compiled_.wait(lock, [&] { return !compiling_.contains(key); });
  } while (paths != PathsOf(source_key));

  if (const Entry* entry = Find(key)) {
    std::shared_ptr<const Compilation> compilation = entry->compilation;
    ++statistics_.units_reused;
    lock.unlock();
    for (const std::string& path : compilation->includes) files.Use(path);
    return compilation;
  }

  const Claim claim(*this, key, std::move(lock));
  std::shared_ptr<const Compilation> compilation = CompileAfresh(source, options, files);
  paths.insert(compilation->includes.begin(), compilation->includes.end());
  key = CompilationKey(source_key, source, options, paths, files);
  size_t bytes = BytesOf(*compilation) + source.text.size();
  for (const std::string& path : compilation->includes) {
    if (const std::optional<std::string>& text = files.Peek(path).text) bytes += text->size();
  }

  constexpr size_t kBytesPerPath = 200;
  const std::lock_guard relock(mutex_);
  paths.merge(PathsOf(source_key));
  Insert({.key = key, .bytes = bytes, .compilation = compilation});
  Insert({.key = source_key, .bytes = kBytesPerPath * (paths.size() + 1), .paths = paths});
  return compilation;
}

std::shared_ptr<const Compilation> UnitCache::ReadSpirv(const Source& file,
                                                        ir::Environment environment) {
  const Digest key = ArchiveWriter()(file.name, DigestOf(file.text), environment).digest();
  std::unique_lock lock(mutex_);
  compiled_.wait(lock, [&] { return !compiling_.contains(key); });
  if (const Entry* entry = Find(key)) {
    ++statistics_.units_reused;
    return entry->compilation;
  }
  const Claim claim(*this, key, std::move(lock));
  const auto compilation = std::make_shared<Compilation>();
  compilation->units =
      ir::ReadSpirvUnits(file.name, file.text, environment, compilation->diagnostics);
  const std::lock_guard relock(mutex_);
  Insert({.key = key, .bytes = BytesOf(*compilation), .compilation = compilation});
  return compilation;
}

const UnitCache::Entry* UnitCache::Find(Digest key) {
  const auto found = index_.find(key);
  if (found == index_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return &entries_.front();
}

std::set<std::string> UnitCache::PathsOf(Digest source_key) {
  const Entry* entry = Find(source_key);
  return entry ? entry->paths : std::set<std::string>();
}

void UnitCache::Insert(Entry entry) {
  const auto erase = [&](std::list<Entry>::iterator old) {
    bytes_ -= old->bytes;
    index_.erase(old->key);
    entries_.erase(old);
  };
  if (Find(entry.key)) erase(entries_.begin());
  bytes_ += entry.bytes;
  entries_.push_front(std::move(entry));
  index_[entries_.front().key] = entries_.begin();
  while (bytes_ > budget_) erase(std::prev(entries_.end()));
}

Linker::Statistics UnitCache::statistics() const {
  const std::lock_guard lock(mutex_);
  return statistics_;
}

}  // namespace glsl_link
