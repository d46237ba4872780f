/* The part of Microsoft's <conio.h> that programs use to keep their window open. Keys come from
   stdin, so on a terminal they arrive when Enter is pressed. This file is also C89. */
#ifndef BROOKSIM_CONIO_H
#define BROOKSIM_CONIO_H

#include <stdio.h>

static __inline__ int getch(void) {
  fflush(stdout);
  return getchar();
}

static __inline__ int _getch(void) { return getch(); }
static __inline__ int getche(void) { return getch(); }
static __inline__ int _getche(void) { return getch(); }

/* Always true, so that `while (!kbhit());` ends. */
static __inline__ int kbhit(void) { return 1; }
static __inline__ int _kbhit(void) { return 1; }

#endif
