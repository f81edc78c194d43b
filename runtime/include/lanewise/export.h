#pragma once

/* Marks what the shared library exports. */
#define LANEWISE_API __attribute__((visibility("default")))
