// Gives the driver the JIT's code. Each line of standard input is an option and its value.
#include <lanewise/lanewise.h>

#include <err.h>
#include <stdio.h>

static lw_module *compile(void) {
  static const char source[] = "#include \"kernels.c\"";
  char name[256];
  char value[4096];
  lw_error *error = 0;
  lw_options *options = lw_options_create();
  while (!error && scanf("%255s %4095[^\n]", name, value) == 2)
    lw_options_set(options, name, value, &error);
  lw_module *module =
      error ? 0 : lw_compile(lw_engine_create(0, 0), source, sizeof source - 1, options, &error);
  if (!module)
    errx(1, "%s", lw_error_message(error));
  return module;
}

void *compiled(const char *name) {
  static lw_module *module;
  if (!module)
    module = compile();
  return lw_module_symbol(module, name);
}
