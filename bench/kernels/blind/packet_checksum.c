// The ones' complement sum of a packet's big-endian words.
// args: n=1460; packet[n]
// gets: znver4 x86-64-v3: vectorized, records in lanes, reduction
#include <stddef.h>
#include <stdint.h>

uint16_t packet_checksum(const uint8_t *packet, size_t n) {
  uint32_t sum = 0;
  for (; n > 1; n -= 2, packet += 2)
    sum += packet[0] << 8 | packet[1];
  if (n)
    sum += packet[0] << 8;
  while (sum >> 16)
    sum = (sum & 0xffff) + (sum >> 16);
  return ~sum;
}
