/* What programs take from Microsoft's <winsock.h> to change byte order. This file is also C. */
#ifndef BROOKSIM_WINSOCK_H
#define BROOKSIM_WINSOCK_H

#include "windows.h"

#include <arpa/inet.h>

#endif
