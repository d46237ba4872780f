/* What Visual Studio's wizard for a console program takes from <tchar.h>. This file is also C. */
#ifndef BROOKSIM_TCHAR_H
#define BROOKSIM_TCHAR_H

typedef char _TCHAR, TCHAR;

#define _tmain main
#define _tprintf printf
#define _T(text) text

#endif
