// lanewise-runner: each of its workers loads one module, and calls or times one kernel.
#include "jit/link/library_symbols.hpp"
#include "runtime/engine/kernel_exception.hpp"
#include "runtime/sandbox/channel.hpp"
#include "runtime/trial/batch_timing.hpp"
#include "runtime/worker/last_words.hpp"
#include "runtime/worker/loaded_object.hpp"
#include "runtime/worker/parent.hpp"

#include <cerrno>
#include <cstdio>
#include <deque>
#include <sys/mman.h>

namespace lanewise::sandbox {
namespace {

/// Sends what a kernel prints to the host.
void capturePrinting() {
  cookie_io_functions_t functions{};
  functions.write = [](void *, const char *bytes, std::size_t size) -> ssize_t {
    send(hostSocket, Tag::Printed, {bytes, std::min(size, maxPrintedBytes)});
    return size;
  };
  stdout = stderr = fopencookie(nullptr, "w", functions);
}

void prepare() {
  capturePrinting();
  // A worker could not open these libraries.
  for (const char *name : {"sin", "_ZGVbN2v_sin", "_Znwm"})
    jit::findLibrarySymbol(name);
}

std::span<char> bytesOf(const Mapping &pages) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the host chooses the address.
  return {reinterpret_cast<char *>(pages.address), pages.size};
}

void mapArrays(const RunJob &job, const Descriptor file) {
  for (const Mapping &pages : job.mappings)
    require(mmap(bytesOf(pages).data(), pages.size, PROT_READ | (pages.writable ? PROT_WRITE : 0),
                 MAP_SHARED | MAP_FIXED_NOREPLACE | MAP_POPULATE, file.get(),
                 pages.offset) != MAP_FAILED,
            "map the arrays");
}

void timeEntries(const RunJob &job, std::span<void *const> entries, Writer &answer) {
  std::vector<std::pair<char *, std::string>> saved;
  for (const Mapping &pages : job.mappings)
    if (const std::span<char> bytes = bytesOf(pages); pages.writable)
      saved.emplace_back(bytes.data(), std::string(bytes.begin(), bytes.end()));
  const auto restore = [&] {
    for (const auto &[place, bytes] : saved)
      std::ranges::copy(bytes, place);
  };
  auto *repeat = reinterpret_cast<Repeater *>(LoadedObject(job.repeater).find("repeat"));
  for (const CallTime time :
       timeBatches(repeat, entries, job.call.slots.data(), job.timingBudget, restore))
    answer(time);
}

void run(const Confinement &confinement) {
  Message message = receive(hostSocket);
  if (message.tag != Tag::Job)
    return;
  RunJob job;
  Reader reader(message.bytes);
  job.transfer(reader);

  const bool timed = !job.repeater.empty();
  std::uint64_t arrayBytes = 0;
  for (const Mapping &pages : job.mappings)
    arrayBytes += pages.size * (timed && pages.writable ? 2 : 1);
  confinement.limitMemory(arrayBytes);
  mapArrays(job, std::move(message.file));

  std::deque<LoadedObject> objects;
  std::vector<void *> entries;
  entries.reserve(job.objects.size());
  for (const std::string_view object : job.objects)
    entries.push_back(objects.emplace_back(object, job.spared).find(job.symbol));
  errno = 0;
  Writer answer;
  const auto work = [&] {
    for (const LoadedObject &object : objects)
      object.runConstructors();
    if (timed)
      timeEntries(job, entries, answer);
    else
      answer(job.call.invoke(entries.front()));
  };
  catchingKernels(work, [](const std::string &text) { giveUp(ErrorCode::KernelThrew, text); });
  for (const LoadedObject &object : objects)
    object.runDestructors();
  std::fflush(stdout);
  send(hostSocket, Tag::Answer, answer.bytes);
}

} // namespace
} // namespace lanewise::sandbox

int main(int argc, char **argv) {
  using namespace lanewise::sandbox;
  return superviseWorkers(std::span(argv, argc), Forbidden::Traps, prepare, run);
}
