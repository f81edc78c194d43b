#include "runtime/cache/cache.hpp"

#include "jit/target.hpp"
#include "runtime/cache/folder.hpp"
#include "runtime/engine/option_table.hpp"
#include "runtime/sandbox/protocol.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>

#include <elf.h>

/// The linker's name for the start of the library or program that holds this code.
extern const Elf64_Ehdr ownImage asm("__ehdr_start") __attribute__((visibility("hidden")));

namespace lanewise::cache {
namespace {

/// The notes of this image, among which is the linker's hash of all its code.
std::string buildIdentity() {
  const char *image = reinterpret_cast<const char *>(&ownImage);
  const std::span segments(reinterpret_cast<const Elf64_Phdr *>(image + ownImage.e_phoff),
                           ownImage.e_phnum);
  std::string notes = LLVM_VERSION_STRING;
  const Elf64_Addr start = std::ranges::find(segments, PT_LOAD, &Elf64_Phdr::p_type)->p_vaddr;
  for (const Elf64_Phdr &segment : segments)
    if (segment.p_type == PT_NOTE)
      notes.append(image + (segment.p_vaddr - start), segment.p_filesz);
  return notes;
}

std::optional<Artifact> unpackIfFresh(std::string_view entry) try {
  if (entry.empty())
    return std::nullopt;
  std::vector<std::string_view> facts;
  std::string_view artifact;
  sandbox::Reader reader(entry);
  reader(facts, artifact);
  return stillHold(facts) ? std::optional(unpackArtifact(artifact)) : std::nullopt;
} catch (const std::out_of_range &) {
  return std::nullopt;
} catch (const Error &) {
  return std::nullopt;
}

} // namespace

std::string keyOf(std::string_view source, const Options &options, Format format) {
  static const std::string setting = buildIdentity() + jit::describeHost();
  llvm::BLAKE3 hash;
  hash.update(setting);
  hash.update(std::string(1, static_cast<char>(format)) + canonicalForm(options));
  hash.update(source);
  return llvm::toHex(hash.final<20>(), /*LowerCase=*/true);
}

std::optional<Artifact> Cache::find(const std::string &key, const jit::CacheSettings &settings) {
  std::optional<Artifact> artifact = unpackIfFresh(recall(key));
  if (!artifact && settings.place == jit::CachePlace::Disk) {
    std::string entry = Folder(settings.folder).read(key);
    artifact = unpackIfFresh(entry);
    if (artifact)
      remember(key, std::move(entry), settings.bytes);
  }
  return artifact;
}

void Cache::keep(const std::string &key, const Artifact &artifact, const RecordingDisk &disk,
                 const jit::CacheSettings &settings) {
  // A file may have changed while the compiler read it.
  if (!disk.isCurrent())
    return;
  sandbox::Writer writer;
  writer(disk.facts(), std::string_view(packArtifact(artifact)));
  if (settings.place == jit::CachePlace::Disk)
    Folder(settings.folder).write(key, writer.bytes, settings.bytes);
  remember(key, std::move(writer.bytes), settings.bytes);
}

std::string Cache::recall(const std::string &key) {
  const std::scoped_lock lock(mutex_);
  const auto place = places_.find(key);
  if (place == places_.end())
    return {};
  entries_.splice(entries_.begin(), entries_, place->second);
  return place->second->bytes;
}

void Cache::remember(const std::string &key, std::string bytes, std::size_t limit) {
  const std::scoped_lock lock(mutex_);
  const auto forget = [&](std::list<Entry>::iterator entry) {
    bytes_ -= entry->bytes.size();
    places_.erase(entry->key);
    entries_.erase(entry);
  };
  if (const auto place = places_.find(key); place != places_.end())
    forget(place->second);
  if (bytes.size() > limit)
    return;
  bytes.shrink_to_fit();
  bytes_ += bytes.size();
  entries_.push_front({key, std::move(bytes)});
  places_[key] = entries_.begin();
  while (bytes_ > limit)
    forget(std::prev(entries_.end()));
}

} // namespace lanewise::cache
