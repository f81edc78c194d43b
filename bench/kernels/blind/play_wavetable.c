// Plays a looped waveform at any pitch, with linear interpolation.
// args: n=512; wave[1025]; out[n]; increment=42949673
// gets: znver4 x86-64-v3: vectorized, fields in words, gather
#include <stdint.h>

void play_wavetable(const float *wave, float *out, int n, uint32_t increment) {
  uint32_t phase = 0;
  for (int i = 0; i < n; i++) {
    uint32_t at = phase >> 22;
    float part = (phase & 0x3fffff) * (1.0f / 4194304);
    out[i] = wave[at] + part * (wave[at + 1] - wave[at]);
    phase += increment;
  }
}
