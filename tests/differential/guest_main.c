// The emulated side of guest.cpp. It answers one call after another, on standard input and output.
// Every number is 64 bits wide.
//
//     call:   text (the caller's library), text (the kernel's library), text (its symbol),
//             count, slots, count, regions
//     text:   length, bytes
//     region: the host's address, size, whether it is writable, bytes
//     answer: the first slot, and the bytes of each writable region
#include <dlfcn.h>
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>

enum { pageBytes = 4096, mostItems = 256, secondsForCall = 60 };

struct Region {
  uint64_t hostAddress, size, isWritable;
  char *pages;
};

static void receive(void *bytes, size_t size) {
  if (fread(bytes, 1, size, stdin) != size)
    errx(1, "the call is cut short");
}

static uint64_t receiveCount(uint64_t most) {
  uint64_t count = 0;
  receive(&count, sizeof count);
  if (count > most)
    errx(1, "the call is too large");
  return count;
}

static const char *receiveText(void) {
  static char text[pageBytes];
  const uint64_t length = receiveCount(sizeof text - 1);
  receive(text, length);
  text[length] = 0;
  return text;
}

typedef void Loop(void *, uint64_t *, int64_t);

#ifdef __aarch64__
static void *found(void *address) {
  if (!address)
    errx(1, "%s", dlerror());
  return address;
}

static void receiveCode(Loop **caller, void **kernel) {
  *caller = found(dlsym(found(dlopen(receiveText(), RTLD_NOW)), "loop"));
  void *library = found(dlopen(receiveText(), RTLD_NOW));
  *kernel = found(dlsym(library, receiveText()));
}
#else
// Bochs runs static programs, so there is one for each kernel.
Loop loop, linkedKernel;

static void receiveCode(Loop **caller, void **kernel) {
  for (int text = 0; text < 3; ++text)
    receiveText();
  *caller = loop;
  *kernel = linkedKernel;
}
#endif

static void protect(const struct Region *region, int access) {
  if (region->size > 0 && mprotect(region->pages, region->size, access))
    err(1, "cannot protect a region");
}

/// Between two unreadable pages, as in the host.
static void receiveRegion(struct Region *region) {
  receive(region, 3 * sizeof(uint64_t));
  char *start =
      mmap(0, region->size + 2 * pageBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    err(1, "cannot map a region");
  region->pages = start + pageBytes;
  protect(region, PROT_READ | PROT_WRITE);
  receive(region->pages, region->size);
  if (!region->isWritable)
    protect(region, PROT_READ);
}

int main(void) {
  static char buffers[2][1 << 16];
  setvbuf(stdin, buffers[0], _IOFBF, sizeof *buffers);
  setvbuf(stdout, buffers[1], _IOFBF, sizeof *buffers);
  while (ungetc(getchar(), stdin) != EOF) {
    Loop *caller = 0;
    void *kernel = 0;
    receiveCode(&caller, &kernel);
    uint64_t given[mostItems];
    uint64_t slots[mostItems];
    struct Region regions[mostItems];
    const uint64_t slotCount = receiveCount(mostItems);
    receive(given, slotCount * sizeof *given);
    const uint64_t regionCount = receiveCount(mostItems);
    for (uint64_t index = 0; index < regionCount; ++index)
      receiveRegion(&regions[index]);
    for (uint64_t slot = 0; slot < slotCount; ++slot) {
      slots[slot] = given[slot];
      for (const struct Region *region = regions; region < regions + regionCount; ++region)
        if (given[slot] - region->hostAddress <= region->size)
          slots[slot] += (uintptr_t)region->pages - region->hostAddress;
    }

    const struct itimerval limit = {.it_value.tv_sec = secondsForCall};
    setitimer(ITIMER_PROF, &limit, 0);
    caller(kernel, slots, 1);

    fwrite(slots, sizeof *slots, 1, stdout);
    for (const struct Region *region = regions; region < regions + regionCount; ++region) {
      fwrite(region->pages, 1, region->isWritable ? region->size : 0, stdout);
      munmap(region->pages - pageBytes, region->size + 2 * pageBytes);
    }
    fflush(stdout);
  }
}
