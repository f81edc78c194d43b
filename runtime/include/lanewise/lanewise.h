/* Lanewise's C API.
 *
 * A function that can fail returns null or false. If its last argument is not null, it then stores
 * an error there, which the caller releases; on success it stores null. Options may be null
 * wherever they are only read. Releasing null does nothing. Engines and modules are safe to share
 * among threads, and a module may outlive its engine. */
#pragma once

#include <lanewise/export.h>

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lw_error lw_error;
typedef struct lw_options lw_options;
typedef struct lw_engine lw_engine;
typedef struct lw_module lw_module;
typedef struct lw_result lw_result;

/* Such as "0.1.0". */
LANEWISE_API const char *lw_version(void);

/* The cause, and what to do next. */
LANEWISE_API const char *lw_error_message(const lw_error *error);
/* A stable name, such as "compile_error". */
LANEWISE_API const char *lw_error_code(const lw_error *error);
LANEWISE_API void lw_error_release(lw_error *error);

LANEWISE_API lw_options *lw_options_create(void);
/* Takes the names and values of the command line, such as "fp" and "relaxed". */
LANEWISE_API bool lw_options_set(lw_options *options, const char *name, const char *value,
                                 lw_error **error);
LANEWISE_API void lw_options_release(lw_options *options);

/* The options apply to every compile, unless that compile overrides them. */
LANEWISE_API lw_engine *lw_engine_create(const lw_options *options, lw_error **error);
/* Lets modules compiled from now on use a function or variable of the host. */
LANEWISE_API bool lw_engine_register_symbol(lw_engine *engine, const char *name, void *address,
                                            lw_error **error);
/* Calls `work(job)` at least once, on up to `threads` threads at a time, and returns when all those
   calls have. */
typedef void lw_executor(void *context, unsigned threads, void (*work)(void *), void *job);
/* Has modules compiled from now on run their `threads` through the host's executor. */
LANEWISE_API bool lw_engine_set_executor(lw_engine *engine, lw_executor *executor, void *context,
                                         lw_error **error);
LANEWISE_API void lw_engine_release(lw_engine *engine);

/* Compiles and loads `size` bytes of C or C++ source, IR text or bitcode. */
LANEWISE_API lw_module *lw_compile(lw_engine *engine, const char *source, size_t size,
                                   const lw_options *options, lw_error **error);
/* The same for a source that uses other modules' kernels or variables. It keeps them alive. */
LANEWISE_API lw_module *lw_compile_with_imports(lw_engine *engine, const char *source, size_t size,
                                                const lw_options *options,
                                                lw_module *const *imports, size_t count,
                                                lw_error **error);
/* The address of an external function or variable, unchecked, or null if there is none. */
LANEWISE_API void *lw_module_symbol(lw_module *module, const char *name);
/* Each loop's verdict, warnings and timings, as `lanewise explain --json` prints them. */
LANEWISE_API const char *lw_module_report(lw_module *module, lw_error **error);
/* Under the option "effort" = "tiered", returns once calls run the full code. */
LANEWISE_API bool lw_module_wait(lw_module *module, lw_error **error);
/* Frees the code, and all else that was returned for the module apart from results. */
LANEWISE_API void lw_module_release(lw_module *module);

/* A type once its pointers are stripped. LW_RECORD is a struct or a union. */
typedef enum lw_kind {
  LW_VOID,
  LW_BOOL,
  LW_INT8,
  LW_UINT8,
  LW_INT16,
  LW_UINT16,
  LW_INT32,
  LW_UINT32,
  LW_INT64,
  LW_UINT64,
  LW_FLOAT32,
  LW_FLOAT64,
  LW_RECORD,
  LW_OTHER,
  /* _Float16 and __bf16. */
  LW_FLOAT16,
  LW_BFLOAT16,
  LW_INT128,
  LW_UINT128,
  /* float _Complex and double _Complex. */
  LW_COMPLEX64,
  LW_COMPLEX128
} lw_kind;

typedef struct lw_type {
  lw_kind kind;
  /* 0 for a value, 1 for a pointer or an array, 2 for a pointer to pointers. */
  unsigned indirection;
  /* Whether it is a pointer to const. */
  bool read_only;
  /* In bytes. A caller needs to set it only for an LW_RECORD or LW_OTHER passed by value. */
  size_t size;
} lw_type;

/* The library owns these two, and may add fields at their ends. */
typedef struct lw_parameter {
  const char *name;
  lw_type type;
  /* The stated number of elements, such as "rows * columns", or "" for a plain pointer. */
  const char *extent;
  /* For a pointer to numbers or plain structs, the bytes of each; otherwise 0. The report has a
   * struct's fields. */
  size_t element_size;
} lw_parameter;

typedef struct lw_signature {
  const char *name;
  /* Such as "float sum(size_t n, const float x[n])". */
  const char *declaration;
  lw_type result;
  size_t parameter_count;
  const lw_parameter *const *parameters;
  bool variadic;
} lw_signature;

LANEWISE_API size_t lw_module_kernel_count(const lw_module *module);
/* In source order; null past the last. */
LANEWISE_API const lw_signature *lw_module_kernel(const lw_module *module, size_t index);

/* A kernel's address, if it has these types. Here and in lw_call, a null name stands for the
 * module's only kernel. */
LANEWISE_API void *lw_module_function(lw_module *module, const char *name, lw_type result,
                                      const lw_type *parameters, size_t count, lw_error **error);

typedef enum lw_form {
  /* One number at `data`. */
  LW_NUMBER,
  /* `count` elements at `data`. */
  LW_ARRAY,
  LW_CONST_ARRAY,
  /* `count` elements, which the lw_tensor at `data` describes. */
  LW_TENSOR,
  /* `count` bytes and then a zero at `data`, for const bytes of either sign; `kind` is not read.
   * The zero counts as an element only for a parameter without an extent. */
  LW_TEXT
} lw_form;

/* An array with a shape, which a call checks against the dimensions that its parameter states. */
typedef struct lw_tensor {
  /* Contiguous, in C's order. */
  const void *data;
  bool read_only;
  /* The lengths, from the outermost in. */
  size_t rank;
  const size_t *shape;
  /* Null, or for each element whether it is missing. A call is refused if any is. */
  const bool *mask;
} lw_tensor;

/* An array of the kind LW_RECORD holds the structs that its parameter points to. */
typedef struct lw_value {
  const char *name;
  lw_form form;
  lw_kind kind;
  const void *data;
  size_t count;
} lw_value;

/* Calls a kernel with values by name. Checks types, ranges, stated extents, shapes and overlap,
 * infers a missing size from an array, and supplies a missing output as zeros. The kernel writes to
 * the arrays that are given. */
LANEWISE_API lw_result *lw_call(lw_module *module, const char *name, const lw_value *arguments,
                                size_t count, lw_error **error);
/* What the kernel returned, as a number of its result's kind; null for void. */
LANEWISE_API const lw_value *lw_result_value(const lw_result *result);
/* An array that is not const, whether given or supplied; null if there is none of that name. */
LANEWISE_API const lw_value *lw_result_output(const lw_result *result, const char *name);
LANEWISE_API void lw_result_release(lw_result *result);

/* Compiles several plans, checks and times each on copies of the arguments of a call to `name`, and
 * loads the fastest, in about `milliseconds`. With the option "cache", later compiles get it too.
 */
LANEWISE_API lw_module *lw_tune(lw_engine *engine, const char *source, size_t size,
                                const lw_options *options, const char *name,
                                const lw_value *arguments, size_t count, unsigned milliseconds,
                                lw_error **error);

#ifdef __cplusplus
}
#endif
