/* The part of Microsoft's <conio.h> that programs use to wait for a key. This file is also C. */
#ifndef BROOKSIM_CONIO_H
#define BROOKSIM_CONIO_H

#ifdef __cplusplus
extern "C" {
#endif
int brooksim_get_key(int shows_it);
int brooksim_key_is_waiting(void);
#ifdef __cplusplus
}
#endif

static __inline__ int getch(void) { return brooksim_get_key(0); }
static __inline__ int _getch(void) { return brooksim_get_key(0); }
static __inline__ int getche(void) { return brooksim_get_key(1); }
static __inline__ int _getche(void) { return brooksim_get_key(1); }
static __inline__ int kbhit(void) { return brooksim_key_is_waiting(); }
static __inline__ int _kbhit(void) { return brooksim_key_is_waiting(); }
static __inline__ void clrscr(void) {}

#endif
