// Half precision for HIP.
#pragma once

#include <cutaway/native_format.h>

#define __ONE __half
#define __PAIR __half2
#define __FORMAT __native_format<_Float16>
#define __NAMED(before, after) before##half##after
#include <cutaway/narrow.h>

typedef __half half;
typedef __half2 half2;

__CUTAWAY_BOTH half2 __half2half2(half x) { return {x, x}; }
