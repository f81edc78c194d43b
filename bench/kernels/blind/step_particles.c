// Moves particles one step, and bounces the few that reach the floor.
// args: n=500; before[8*n]=rand(0.,9.) if i%8<3 else rand(-1.,1.); after[8*n]; dt=0.016
// gets: znver4 x86-64-v3: packed, common form
typedef struct {
  float position[3], velocity[3], age, size;
} particle;

void step_particles(const float *before, float *after, int n, float dt) {
  for (int i = 0; i < n; i++) {
    particle p = ((const particle *)before)[i];
    p.velocity[1] -= 9.81f * dt;
    for (int k = 0; k < 3; k++)
      p.position[k] += p.velocity[k] * dt;
    if (p.position[1] < 0) {
      p.position[1] = 0;
      p.velocity[1] *= -0.5f;
    }
    p.age += dt;
    ((particle *)after)[i] = p;
  }
}
