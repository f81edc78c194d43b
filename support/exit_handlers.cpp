// A program that holds LLVM is linked so that this stands for `__cxa_atexit`. Its static objects,
// LLVM's among them, are then never destroyed, and a thread may still compile while the host exits.

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker's name.
extern "C" __attribute__((visibility("hidden"))) int
__wrap___cxa_atexit(void (* /*destroy*/)(void *), void * /*object*/, void * /*library*/) {
  return 0;
}
