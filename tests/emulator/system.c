// Just enough of Linux to run one static program: its memory, its standard streams and its exit.
// Addresses are physical, and memory starts as zeros.
#include <elf.h>
#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum {
  pageBytes = 4096,
  pagesInTable = 512,
  /// The three upper levels of page tables, with a page for each.
  directories = pageBytes,
  pageTables = 1 << 20,
  stackTop = 48 << 20,
  heapStart = stackTop,
  imageStart = 96 << 20,
  memoryBytes = 256 << 20,
};
enum { consolePort = 0xe9, powerPort = 0x8900 };
enum { syscallSegments = 0x81, syscallEntry = 0x82, threadPointer = 0x100 };
enum { present = 1, writable = 2 };

/// What run.py has put in memory. The program follows, and then its input.
static const struct Image {
  uint64_t programBytes, inputBytes;
} *const image = (struct Image *)imageStart;

/// Mappings grow down towards the heap, and are never reused.
static uint64_t heapUsed, mapped, inputUsed;

void enterSystemCall(void);

static void copy(uint64_t to, uint64_t from, uint64_t size) {
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static void send(uint16_t port, const void *bytes, uint64_t size) {
  __asm__ volatile("rep outsb" : "+S"(bytes), "+c"(size) : "d"(port) : "memory");
}

static void setRegister(uint32_t number, uint64_t value) {
  __asm__ volatile("wrmsr" : : "c"(0xc0000000 + number), "a"((uint32_t)value), "d"(value >> 32));
}

static void finish(char status) {
  send(consolePort, "\1status ", 8);
  send(consolePort, &status, 1);
  send(powerPort, "Shutdown", 8);
  __asm__ volatile("hlt");
}

/// Every exception counts as a segmentation fault, with the status that a shell would give it.
static void crash(void) { finish((char)139); }

static void protect(uint64_t start, uint64_t size, uint64_t access) {
  const uint64_t flags = access & PROT_WRITE ? present | writable : access ? present : 0;
  for (uint64_t page = start; page < start + size; page += pageBytes)
    ((uint64_t *)pageTables)[page / pageBytes] = page | flags;
  __asm__ volatile("mov %0, %%cr3" : : "r"((uint64_t)directories) : "memory");
}

static uint64_t readInput(uint64_t to, uint64_t size) {
  const uint64_t left = image->inputBytes - inputUsed;
  size = size < left ? size : left;
  copy(to, (uint64_t)(image + 1) + image->programBytes + inputUsed, size);
  inputUsed += size;
  return size;
}

int64_t systemCall(uint64_t first, uint64_t second, uint64_t third, uint64_t number) {
  switch (number) {
  case SYS_read:
    return readInput(second, third);
  case SYS_write:
    send(consolePort, (void *)second, third);
    return third;
  case SYS_mprotect:
    protect(first, second, third);
    return 0;
  case SYS_mmap:
    mapped += (second + pageBytes - 1) / pageBytes * pageBytes;
    protect(imageStart - mapped, second, third);
    return imageStart - mapped;
  case SYS_brk:
    if (first >= heapStart && first < imageStart - mapped)
      heapUsed = first - heapStart;
    return heapStart + heapUsed;
  case SYS_arch_prctl:
    setRegister(threadPointer, second);
    return 0;
  case SYS_exit_group:
    finish((char)first);
    return 0;
  default:
    return -ENOSYS;
  }
}

static void catchExceptions(void) {
  static uint64_t gates[32][2];
  const uint64_t handler = (uint64_t)crash;
  for (int number = 0; number < 32; ++number)
    gates[number][0] = (handler & 0xffff) | 8 << 16 | 0x8e00ULL << 32 | handler >> 16 << 48;
  const struct __attribute__((packed)) {
    uint16_t limit;
    void *base;
  } table = {sizeof gates - 1, gates};
  __asm__ volatile("lidt %0" : : "m"(table) : "memory");
}

struct Start {
  uint64_t entry;
  uint64_t *stack;
};

struct Start boot(void) {
  uint64_t (*levels)[pagesInTable] = (void *)directories;
  for (int level = 0; level < 2; ++level)
    levels[level][0] = (uint64_t)levels[level + 1] | present | writable;
  for (uint64_t table = 0; table < memoryBytes / pageBytes / pagesInTable; ++table)
    levels[2][table] = (pageTables + table * pageBytes) | present | writable;
  protect(0, memoryBytes, PROT_WRITE);
  protect(0, pageBytes, PROT_NONE);
  send(consolePort, "\1start", 6);
  catchExceptions();
  setRegister(syscallSegments, 8ULL << 32);
  setRegister(syscallEntry, (uint64_t)enterSystemCall);

  const uint64_t programFile = (uint64_t)(image + 1);
  const Elf64_Ehdr *header = (Elf64_Ehdr *)programFile;
  const Elf64_Phdr *parts = (Elf64_Phdr *)(programFile + header->e_phoff);
  for (const Elf64_Phdr *part = parts; part < parts + header->e_phnum; ++part)
    if (part->p_type == PT_LOAD)
      copy(part->p_vaddr, programFile + part->p_offset, part->p_filesz);

  // One argument, no environment, and the auxiliary vector.
  const uint64_t words[][2] = {{1, (uint64_t)"program"},
                               {0, 0},
                               {AT_PHDR, (uint64_t)parts},
                               {AT_PHNUM, header->e_phnum},
                               {AT_PAGESZ, pageBytes},
                               {AT_RANDOM, programFile},
                               {AT_NULL, 0}};
  copy(stackTop - sizeof words, (uint64_t)words, sizeof words);
  return (struct Start){header->e_entry, (uint64_t *)(stackTop - sizeof words)};
}
