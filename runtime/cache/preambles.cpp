#include "runtime/cache/preambles.hpp"

#include "jit/frontend/language.hpp"
#include "runtime/engine/option_table.hpp"
#include "support/plain_text.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>

#include <algorithm>
#include <utility>

namespace lanewise::cache {
namespace {

constexpr std::size_t mostBytes = std::size_t{128} << 20;
constexpr std::size_t mostSlots = 128;

bool mentions(const Preamble &preamble, llvm::StringRef define) {
  return std::ranges::binary_search(
      preamble.headers.names, jit::hashOfName(define.take_front(define.find_first_of("=( \t"))));
}

} // namespace

Preambles::Entry Preambles::find(std::string_view source, const Options &options,
                                 const Maker &make) {
  jit::Settings settings;
  applyOptions(options, settings);
  if (source.size() > jit::maxSourceBytes)
    return nullptr;
  const std::string text = plainText(source);
  const jit::Language language = jit::languageOf(text, settings);
  if (language == jit::Language::Ir)
    return nullptr;
  const std::string includes = jit::splitOpening(text, settings).includes;

  // Most macros are a kernel's own, and vary from one to the next. So only those count that the
  // headers mention, which may then mention more.
  std::vector<bool> counts(settings.defines.size());
  while (true) {
    Options own =
        optionsForHeaders(options).set("language", language == jit::Language::Cpp ? "c++" : "c");
    for (const auto [define, isCounted] : llvm::zip_equal(settings.defines, counts))
      if (isCounted)
        own.set("define", define);
    const Slot slot = obtain(includes, own, !settings.prelude.empty(), make);
    const std::vector<bool> before = counts;
    for (const auto [position, define] : llvm::enumerate(settings.defines))
      if (slot.isRefused || (slot.entry && mentions(*slot.entry, define)))
        counts[position] = true;
    if (counts == before)
      return slot.entry;
  }
}

Preambles::Slot Preambles::obtain(const std::string &includes, const Options &options, bool isEager,
                                  const Maker &make) {
  const auto digest =
      llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(canonicalForm(options) + includes));
  const llvm::StringRef key = llvm::toStringRef(digest);
  std::unique_lock lock(mutex_);
  const bool isFirst = !slots_.contains(key);
  slots_[key].lastUse = ++uses_;
  Slot slot = slots_[key];
  if (isFirst)
    makeRoom();
  if (isFirst && !isEager)
    return slot;
  if (slot.isTried && !slot.entry)
    return slot;
  if (slot.entry) {
    lock.unlock();
    if (slot.entry->disk->isCurrent())
      return slot;
    lock.lock();
  }
  // Meanwhile, other threads parse the headers for themselves.
  slots_[key] = {nullptr, true, false, ++uses_};
  lock.unlock();
  slot = {};
  const llvm::scope_exit keep([&] {
    lock.lock();
    slot.lastUse = ++uses_;
    slots_[key] = slot;
    makeRoom();
  });
  auto preamble = std::make_shared<Preamble>();
  slot.isRefused = !make(includes, options, *preamble) || !preamble->disk->isCurrent();
  slot.isTried = true;
  if (!slot.isRefused)
    slot.entry = std::move(preamble);
  // A copy, since `keep` has yet to read it.
  return std::as_const(slot);
}

void Preambles::makeRoom() {
  const auto bytes = [&] {
    std::size_t sum = 0;
    for (const auto &[key, slot] : slots_)
      sum += slot.entry ? slot.entry->size : 0;
    return sum;
  };
  while (slots_.size() > mostSlots || bytes() > mostBytes)
    slots_.erase(llvm::min_element(
        slots_, [](const auto &a, const auto &b) { return a.second.lastUse < b.second.lastUse; }));
}

} // namespace lanewise::cache
