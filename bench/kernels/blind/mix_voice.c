// Mixes a mono voice into a stereo bus while its volume glides.
// args: n=512; voice[n]; bus[2*n]; from=0.25; to=0.75; pan=0.3
// gets: znver4 x86-64-v3: packed
void mix_voice(float *bus, const float *voice, int n, float from, float to, float pan) {
  float volume = from, step = (to - from) / (n + 1);
  for (int i = 0; i < n; i++) {
    float s = voice[i] * volume;
    bus[2 * i] += s * (1.0f - pan);
    bus[2 * i + 1] += s * pan;
    volume += step;
  }
}
