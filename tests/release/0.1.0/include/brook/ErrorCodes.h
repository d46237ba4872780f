// What `Stream::error()` returns.
#ifndef BROOKSIM_ERROR_CODES_H
#define BROOKSIM_ERROR_CODES_H

namespace brook {

enum BRerror {
  BR_NO_ERROR = 0,
  BR_ERROR_DECLARATION = 1,
  BR_ERROR_READ = 2,
  BR_ERROR_WRITE = 3,
  BR_ERROR_KERNEL = 4,
  BR_ERROR_DOMAIN = 5,
  BR_ERROR_ASSIGN = 6,
  BR_ERROR_INVALID_PARAMATER = 7, // AMD's spelling
  BR_ERROR_NOT_SUPPORTED = 8,
  BR_ERROR_WARNING = 9,
  BR_ERROR_FORCE_DWORD = 0x7fffffff
};

} // namespace brook

#endif
