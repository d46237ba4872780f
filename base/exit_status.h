// Exit statuses that are brooksim's and not the program's.
#pragma once

namespace brooksim::exit_status {

inline constexpr int findings = 123;
inline constexpr int timed_out = 124;
inline constexpr int stopped = 125;

} // namespace brooksim::exit_status
