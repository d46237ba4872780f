// The whole API, with its namespace opened. The host code of a `.br` file is compiled after this.
#ifndef BROOKSIM_BROOK_H
#define BROOKSIM_BROOK_H

#include "CPU/brt.hpp"
#include "CPUThread.h"
#include "Device.h"
#include "KernelInterface.h"
#include "Stream.h"

// Old programs count on getting these from here, as they did with AMD's headers and the C++
// library of the time.
#include <algorithm>
#include <assert.h>
#include <ctype.h>
#include <float.h>
#include <iostream>
#include <limits.h>
#include <map>
#include <math.h>
#include <stdio.h>
#include <time.h>

using namespace brook;

#endif
