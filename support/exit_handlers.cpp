// A program that holds LLVM is linked so that this stands for `__cxa_atexit`. Its static objects,
// LLVM's among them, are then never destroyed, and a thread may still compile while the host exits.

extern "C" __attribute__((visibility("hidden"))) int
ignoreExitHandler(void (*destroy)(void *), void *object, void *library) asm("__wrap___cxa_atexit");

int ignoreExitHandler(void (* /*destroy*/)(void *), void * /*object*/, void * /*library*/) {
  return 0;
}
