#include "runtime/worker/confinement.hpp"

#include "runtime/sandbox/protocol.hpp"
#include "runtime/worker/last_words.hpp"
#include "runtime/worker/team.hpp"
#include "support/descriptor.hpp"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <fstream>
#include <linux/capability.h>
#include <linux/futex.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

namespace lanewise::sandbox {
namespace {

/// Compiles the list of system calls once, so that a worker has only to install it.
std::vector<sock_filter> compileFilter(Forbidden forbidden, bool hasThreads) {
  scmp_filter_ctx filter =
      seccomp_init(forbidden == Forbidden::Traps ? SCMP_ACT_TRAP : SCMP_ACT_ERRNO(EACCES));
  require(filter, "make a seccomp filter");
  const auto check = [](int result) {
    errno = -result;
    require(result == 0, "make a seccomp filter");
  };
  const auto rule = [&](std::uint32_t action, int call, std::vector<scmp_arg_cmp> tests = {}) {
    check(seccomp_rule_add_array(filter, action, call, tests.size(), tests.data()));
  };
  const auto is = [](unsigned argument, scmp_datum_t value) {
    return scmp_arg_cmp{argument, SCMP_CMP_EQ, value, 0};
  };
  const auto lacks = [](unsigned argument, scmp_datum_t bits) {
    return scmp_arg_cmp{argument, SCMP_CMP_MASKED_EQ, bits, 0};
  };
  check(seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS));

  for (const int call : {SYS_brk, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_close, SYS_exit_group,
                         SYS_clock_gettime, SYS_getpid, SYS_gettid, SYS_rt_sigprocmask})
    rule(SCMP_ACT_ALLOW, call);
  // Shared anonymous memory stays allocated while one page of it is mapped, past the limit.
  rule(SCMP_ACT_ALLOW, SYS_mmap, {lacks(3, MAP_HUGETLB | MAP_SHARED)});
  rule(SCMP_ACT_ALLOW, SYS_mmap, {lacks(3, MAP_HUGETLB | MAP_ANONYMOUS)});
  rule(SCMP_ACT_ALLOW, SYS_recvmsg, {is(0, hostSocket)});
  rule(SCMP_ACT_ALLOW, SYS_sendmsg, {is(0, hostSocket)});
  // The C library writes here, to /dev/null, before it aborts.
  rule(SCMP_ACT_ALLOW, SYS_writev, {is(0, STDERR_FILENO)});
  // `pthread_once` wakes even when nothing waits.
  rule(SCMP_ACT_ALLOW, SYS_futex, {is(1, FUTEX_WAKE_PRIVATE)});
  if (hasThreads)
    rule(SCMP_ACT_ALLOW, SYS_futex, {is(1, FUTEX_WAIT_PRIVATE)});
  // Without capabilities, a limit can only go down.
  rule(SCMP_ACT_ALLOW, SYS_prlimit64, {is(0, 0), is(1, RLIMIT_AS)});
  if (forbidden == Forbidden::Fails) {
    rule(SCMP_ACT_ALLOW, SYS_getrandom);
    rule(SCMP_ACT_TRAP, SYS_tgkill); // `abort`
  } else {
    rule(SCMP_ACT_ERRNO(EACCES), SYS_madvise); // `free` asks, and does without.
  }

  // A file would count against `ulimit -f`. The program is well within a pipe's one page.
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) == 0, "make a seccomp filter");
  const Descriptor reader(ends[0]);
  const Descriptor writer(ends[1]);
  check(seccomp_export_bpf(filter, writer.get()));
  seccomp_release(filter);
  std::vector<sock_filter> program(BPF_MAXINSNS);
  const ssize_t size = read(reader.get(), program.data(), program.size() * sizeof(sock_filter));
  require(size > 0, "make a seccomp filter");
  program.resize(size / sizeof(sock_filter));
  return program;
}

/// Denies all that this kernel's Landlock can deny.
void applyLandlock() {
  const long version = syscall(SYS_landlock_create_ruleset, 0, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 1)
    return;
  // Debian 12's header has only the first of these fields.
  struct {
    std::uint64_t files, network, scopes;
  } denied{};
  constexpr std::array fileRightsByVersion = {13, 14, 15, 15, 16};
  denied.files = (1U << fileRightsByVersion.at(std::min(version, 5L) - 1)) - 1;
  denied.network = version >= 4 ? 0b11 : 0; // Binding and connecting.
  denied.scopes = version >= 6 ? 0b11 : 0;  // Abstract sockets, and signals to outsiders.
  const Descriptor rules(syscall(SYS_landlock_create_ruleset, &denied, sizeof denied, 0));
  require(rules && syscall(SYS_landlock_restrict_self, rules.get(), 0) == 0, "apply Landlock");
}

void dropCapabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  require(syscall(SYS_capset, &header, none.data()) == 0, "drop capabilities");
}

/// Sets a limit, unless the one that this process was given is lower.
template <typename Resource> void lowerLimit(Resource resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  require(setrlimit(resource, &limit) == 0, "set a limit on resources");
}

std::uint64_t addressSpaceInUse() {
  std::uint64_t pages = 0;
  require(static_cast<bool>(std::ifstream("/proc/self/statm") >> pages), "measure its memory");
  return pages * getpagesize();
}

} // namespace

Confinement::Confinement(Forbidden forbidden, std::uint64_t cpuSeconds, std::uint64_t memory,
                         unsigned threads)
    : filter_(compileFilter(forbidden, threads > 1)), cpuSeconds_(cpuSeconds),
      addressSpace_(addressSpaceInUse() + threads * stackBytes + memory), threads_(threads) {
  // When the computer runs out of memory, a worker should go before its host does.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  lowerLimit(RLIMIT_CORE, 0);
  lowerLimit(RLIMIT_MEMLOCK, 0);
  lowerLimit(RLIMIT_STACK, stackBytes);
  dropCapabilities();
  require(chdir("/") == 0 && prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) == 0 &&
              prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0,
          "give up privileges");
  applyLandlock();
}

void Confinement::enter() const {
  startTeam(threads_);
  // The soft limit sends SIGXCPU, which names the cause. The hard one cannot be blocked.
  const rlimit cpuTime{cpuSeconds_, cpuSeconds_ + 1};
  require(setrlimit(RLIMIT_CPU, &cpuTime) == 0 || errno == EPERM, "limit CPU time");
  const sock_fprog program{static_cast<unsigned short>(filter_.size()),
                           const_cast<sock_filter *>(filter_.data())};
  require(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program) == 0,
          "install a seccomp filter");
}

void Confinement::limitMemory(std::uint64_t extra) const {
  lowerLimit(RLIMIT_AS, addressSpace_ + extra);
}

} // namespace lanewise::sandbox
