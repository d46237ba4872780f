/* The part of Microsoft's <windows.h> that programs use to time themselves. This file is also C. */
#ifndef BROOKSIM_WINDOWS_H
#define BROOKSIM_WINDOWS_H

#include <time.h>

#define TRUE 1
#define FALSE 0
#define MAX_PATH 260

typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int DWORD, UINT, ULONG;
typedef int BOOL, LONG;
typedef __INT64_TYPE__ LONGLONG;

typedef union LARGE_INTEGER {
  __extension__ struct {
    DWORD LowPart;
    LONG HighPart;
  };
  LONGLONG QuadPart;
} LARGE_INTEGER;

static __inline__ BOOL QueryPerformanceFrequency(LARGE_INTEGER* frequency) {
  frequency->QuadPart = 1000000000;
  return TRUE;
}

static __inline__ BOOL QueryPerformanceCounter(LARGE_INTEGER* count) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  count->QuadPart = (LONGLONG)now.tv_sec * 1000000000 + now.tv_nsec;
  return TRUE;
}

static __inline__ DWORD GetTickCount(void) {
  LARGE_INTEGER count;
  QueryPerformanceCounter(&count);
  return (DWORD)(count.QuadPart / 1000000);
}

static __inline__ DWORD timeGetTime(void) { return GetTickCount(); }

static __inline__ void Sleep(DWORD milliseconds) {
  struct timespec time;
  time.tv_sec = milliseconds / 1000;
  time.tv_nsec = milliseconds % 1000 * 1000000L;
  nanosleep(&time, NULL);
}

#endif
