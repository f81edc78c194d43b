#include "runtime/worker/team.hpp"

#include "runtime/sandbox/protocol.hpp"
#include "runtime/worker/last_words.hpp"

#include <atomic>
#include <cerrno>
#include <malloc.h>
#include <pthread.h>

namespace lanewise::sandbox {
namespace {

struct Team {
  /// Everyone meets here before a job, and after it.
  pthread_barrier_t meeting{};
  std::atomic<bool> isFree = false;
  void (*work)(void *) = nullptr;
  void *job = nullptr;
  /// How many more threads the job takes.
  std::atomic<long> places = 0;
} team;

void takePart() {
  pthread_barrier_wait(&team.meeting);
  if (team.places-- > 0)
    team.work(team.job);
  pthread_barrier_wait(&team.meeting);
}

[[noreturn]] void *serve(void * /*unused*/) {
  while (true)
    takePart();
}

} // namespace

void startTeam(unsigned threads) {
  if (threads == 1)
    return;
  // Each further arena would count 64 MB against the worker's memory.
  mallopt(M_ARENA_MAX, 1);
  pthread_barrier_init(&team.meeting, nullptr, threads);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  for (pthread_t thread{}; --threads > 0;) {
    errno = pthread_create(&thread, &attributes, serve, nullptr);
    require(errno == 0, "start its threads");
  }
  // A thread makes system calls as it starts.
  takePart();
  team.isFree = true;
}

void runOnTeam(void (*work)(void *), void *job, unsigned threads, unsigned /*flags*/) {
  if (!team.isFree.exchange(false)) {
    work(job);
    return;
  }
  team.work = work;
  team.job = job;
  team.places = threads ? threads : ~0U;
  takePart();
  team.isFree = true;
}

} // namespace lanewise::sandbox
