// The text of the standard headers. Their functions are not declared here: the checker takes those
// from the interpreter's library as they are used, which keeps start-up short and lets a program
// call them without the header, as old ones do.
//
// The values are those of Linux on a 64-bit machine, where `long double` is taken to be `double`.
#include "grammar/brook/builtin_headers.h"

namespace brooksim {
namespace {

/// AMD's compiler put its own headers, and with them these names, in front of every file.
constexpr std::string_view prelude = R"(
#define __LP64__ 1
#define assert(condition) ((condition) ? (void)0 : __assertion_failed(#condition))
#define NULL 0
#define EOF (-1)
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define stdin __standard_file(0)
#define stdout __standard_file(1)
#define stderr __standard_file(2)
typedef _Bool bool;
typedef unsigned long size_t;
typedef struct FILE FILE;
enum { false, true };
typedef enum {
  BR_NO_ERROR, BR_ERROR_DECLARATION, BR_ERROR_READ, BR_ERROR_WRITE, BR_ERROR_KERNEL,
  BR_ERROR_DOMAIN, BR_ERROR_ASSIGN, BR_ERROR_INVALID_PARAMATER, BR_ERROR_NOT_SUPPORTED,
  BR_ERROR_WARNING
} BRerror;
)";

constexpr std::string_view assert_h = R"(
#ifdef NDEBUG
#define assert(condition) ((void)0)
#endif
)";

constexpr std::string_view errno_h = R"(
#define errno (*__errno_location())
#define EPERM 1
#define ENOENT 2
#define EINTR 4
#define EIO 5
#define EBADF 9
#define EAGAIN 11
#define ENOMEM 12
#define EACCES 13
#define EEXIST 17
#define ENOTDIR 20
#define EISDIR 21
#define EINVAL 22
#define ENOSPC 28
#define EDOM 33
#define ERANGE 34
#define EILSEQ 84
)";

constexpr std::string_view float_h = R"(
#define FLT_RADIX 2
#define FLT_ROUNDS 1
#define FLT_EVAL_METHOD 0
#define DECIMAL_DIG 17
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_EPSILON 1.1920928955078125e-7f
#define FLT_MIN 1.1754943508222875e-38f
#define FLT_MAX 3.4028234663852886e38f
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_EPSILON 2.2204460492503131e-16
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e308
#define LDBL_MANT_DIG DBL_MANT_DIG
#define LDBL_DIG DBL_DIG
#define LDBL_EPSILON DBL_EPSILON
#define LDBL_MIN DBL_MIN
#define LDBL_MAX DBL_MAX
)";

constexpr std::string_view inttypes_h = R"(
#include <stdint.h>
#define PRId8 "d"
#define PRIu8 "u"
#define PRIx8 "x"
#define PRId16 "d"
#define PRIu16 "u"
#define PRIx16 "x"
#define PRId32 "d"
#define PRIi32 "i"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRIX32 "X"
#define PRId64 "ld"
#define PRIi64 "li"
#define PRIu64 "lu"
#define PRIx64 "lx"
#define PRIX64 "lX"
#define SCNd32 "d"
#define SCNu32 "u"
#define SCNd64 "ld"
#define SCNu64 "lu"
)";

constexpr std::string_view limits_h = R"(
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-9223372036854775807L - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN LONG_MIN
#define LLONG_MAX LONG_MAX
#define ULLONG_MAX ULONG_MAX
#define PATH_MAX 4096
)";

constexpr std::string_view math_h = R"(
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define HUGE_VAL (1.0 / 0.0)
#define HUGE_VALF (1.0f / 0.0f)
#define INFINITY HUGE_VALF
#define NAN nanf("")
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
)";

constexpr std::string_view stdarg_h = R"(
typedef void* va_list;
#define va_start(list, last) ((void)((list) = __variadic_arguments()))
#define va_arg(list, type) (*(type*)__next_argument(&(list), (type*)0))
#define va_copy(to, from) ((void)((to) = (from)))
#define va_end(list) ((void)((list) = 0))
)";

constexpr std::string_view stddef_h = R"(
typedef long ptrdiff_t;
#define offsetof(type, member) ((size_t)&((type*)0)->member)
)";

constexpr std::string_view stdint_h = R"(
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef short int16_t, int_least16_t;
typedef unsigned short uint16_t, uint_least16_t;
typedef int int32_t, int_least32_t;
typedef unsigned uint32_t, uint_least32_t;
typedef long int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, intptr_t, intmax_t;
typedef unsigned long uint64_t, uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t,
    uintptr_t, uintmax_t;
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MIN (-9223372036854775807L - 1)
#define INT64_MAX 9223372036854775807L
#define UINT64_MAX 18446744073709551615UL
#define SIZE_MAX UINT64_MAX
#define PTRDIFF_MAX INT64_MAX
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
)";

constexpr std::string_view stdio_h = R"(
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define FOPEN_MAX 16
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
typedef long fpos_t;
)";

constexpr std::string_view stdlib_h = R"(
typedef struct div_t { int quot, rem; } div_t;
typedef struct ldiv_t { long quot, rem; } ldiv_t, lldiv_t;
)";

constexpr std::string_view time_h = R"(
#define CLOCKS_PER_SEC 1000000L
#define CLK_TCK CLOCKS_PER_SEC
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
typedef long time_t, clock_t;
struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
  long tm_gmtoff;
  const char* tm_zone;
};
struct timespec { long tv_sec, tv_nsec; };
)";

constexpr std::string_view sys_time_h = R"(
#include <time.h>
struct timeval { long tv_sec, tv_usec; };
struct timezone { int tz_minuteswest, tz_dsttime; };
)";

constexpr std::string_view sys_types_h = R"(
#include <stdint.h>
typedef long ssize_t, off_t, time_t, clock_t;
)";

constexpr std::string_view tchar_h = R"(
#define _tmain main
#define _tprintf printf
#define _T(text) text
typedef char TCHAR, _TCHAR;
)";

/// As much as programs use to time themselves.
constexpr std::string_view windows_h = R"(
#define __int64 long
#define TRUE 1
#define FALSE 0
#define MAX_PATH 260
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned DWORD, UINT, ULONG;
typedef int BOOL, LONG;
typedef long LONGLONG;
typedef union LARGE_INTEGER { struct { DWORD LowPart; LONG HighPart; }; LONGLONG QuadPart; }
    LARGE_INTEGER;
)";

struct Header {
  std::string_view name, text;
};

constexpr Header headers[] = {
    {"assert.h", assert_h},
    {"brook/brook.h", ""},
    {"brook/brook.hpp", ""},
    {"brook/brt.hpp", ""},
    {"brook/constant.h", ""},
    {"brook/device.h", ""},
    {"brook/errorcodes.h", ""},
    {"brook/exportdef.h", ""},
    {"brook/formats.h", ""},
    {"brook/kernel.h", ""},
    {"brook/kerneldesc.h", ""},
    {"brook/kernelinterface.h", ""},
    {"brook/stream.h", ""},
    {"brook/streamdata.h", ""},
    {"brook/streamdef.h", ""},
    {"brook/systemrt.h", ""},
    {"brook/vectordatatype.h", ""},
    {"conio.h", ""},
    {"ctype.h", ""},
    {"errno.h", errno_h},
    {"float.h", float_h},
    {"inttypes.h", inttypes_h},
    {"limits.h", limits_h},
    {"malloc.h", ""},
    {"math.h", math_h},
    {"memory.h", ""},
    {"stdarg.h", stdarg_h},
    {"stdbool.h", ""},
    {"stddef.h", stddef_h},
    {"stdint.h", stdint_h},
    {"stdio.h", stdio_h},
    {"stdlib.h", stdlib_h},
    {"string.h", ""},
    {"strings.h", ""},
    {"sys/time.h", sys_time_h},
    {"sys/types.h", sys_types_h},
    {"tchar.h", tchar_h},
    {"time.h", time_h},
    {"unistd.h", "#include <sys/types.h>\n"},
    {"windows.h", windows_h},
    {"cassert", "#include <assert.h>\n"},
    {"cctype", ""},
    {"cfloat", "#include <float.h>\n"},
    {"climits", "#include <limits.h>\n"},
    {"cmath", "#include <math.h>\n"},
    {"cstdio", "#include <stdio.h>\n"},
    {"cstdlib", "#include <stdlib.h>\n"},
    {"cstring", ""},
    {"ctime", "#include <time.h>\n"},
};

} // namespace

std::optional<std::string_view> builtin_header(std::string_view name) {
  for (const Header& header : headers)
    if (header.name == name)
      return header.text;
  return std::nullopt;
}

std::string_view builtin_prelude() { return prelude; }

} // namespace brooksim
