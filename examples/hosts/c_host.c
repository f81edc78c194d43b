// Embeds Lanewise in C: compiles a kernel, and calls it natively and by name.
#include <lanewise/lanewise.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char source[] = "float sum(int n, const float x[n]) {\n"
                             "  float total = 0;\n"
                             "  for (int i = 0; i < n; i++)\n"
                             "    total += x[i];\n"
                             "  return total;\n"
                             "}\n";

static void check(lw_error *error) {
  if (!error)
    return;
  fprintf(stderr, "%s\n", lw_error_message(error));
  lw_error_release(error);
  exit(EXIT_FAILURE);
}

int main(void) {
  lw_error *error = NULL;
  lw_options *options = lw_options_create();
  lw_options_set(options, "fp", "relaxed", &error);
  check(error);
  lw_engine *engine = lw_engine_create(options, &error);
  check(error);
  lw_module *module = lw_compile(engine, source, strlen(source), NULL, &error);
  check(error);
  printf("%s\n", lw_module_kernel(module, 0)->declaration);

  const float x[] = {1, 2, 3, 4};
  float (*sum)(int, const float *) = (float (*)(int, const float *))lw_module_symbol(module, "sum");
  printf("native: %g\n", sum(4, x));

  // By name, n is inferred from x.
  const lw_value arguments[] = {{"x", LW_CONST_ARRAY, LW_FLOAT32, x, 3}};
  lw_result *result = lw_call(module, "sum", arguments, 1, &error);
  check(error);
  printf("by name: %g\n", *(const float *)lw_result_value(result)->data);

  lw_result_release(result);
  lw_module_release(module);
  lw_engine_release(engine);
  lw_options_release(options);
  return EXIT_SUCCESS;
}
