// The failures that AMD's runtime records on a stream. The codes that `error()` gives are AMD's;
// the lines for `errorLog()` are in our words.
#pragma once

#include "sim/runtime/stream.h"

namespace brooksim {

struct Failure {
  ErrorCode code;
  std::string_view log;
};

namespace failure {
using enum ErrorCode;

// Allocation.
inline constexpr Failure no_doubles{NotSupported, "allocation: the chip has no doubles\n"};
inline constexpr Failure too_large{NotSupported,
                                   "allocation: the stream is larger than the chip allows\n"};
inline constexpr Failure no_buffer{Declaration, "allocation: the stream has no buffer\n"};
inline constexpr Failure no_memory{Declaration, "allocation: video memory is full\n"};

// Transfers.
inline constexpr Failure read_null{InvalidParameter, "read: the pointer is null\n"};
inline constexpr Failure read_unallocated{Read, "read: the stream could not be allocated\n"};
inline constexpr Failure write_null{InvalidParameter, "write: the pointer is null\n"};
inline constexpr Failure write_unallocated{Write, "write: nothing has been put in the stream\n"};
inline constexpr Failure assign_invalid{InvalidParameter, "assign: the source is invalid\n"};
inline constexpr Failure assign_shape{InvalidParameter,
                                      "assign: the two streams differ in shape\n"};
inline constexpr Failure assign_from_unallocated{InvalidParameter,
                                                 "assign: nothing has been put in the source\n"};
inline constexpr Failure assign_to_unallocated{Assign,
                                               "assign: the target could not be allocated\n"};

// domain() and execDomain().
inline constexpr Failure domain_null_start{InvalidParameter, "domain: the start is null\n"};
inline constexpr Failure domain_null_end{InvalidParameter, "domain: the end is null\n"};
inline constexpr Failure domain_backwards{InvalidParameter,
                                          "domain: the start is not before the end\n"};
inline constexpr Failure domain_too_large{InvalidParameter,
                                          "domain: it is larger than its parent\n"};
inline constexpr Failure copy_from_parent{Domain,
                                          "domain: it could not be filled from its parent\n"};
inline constexpr Failure copy_to_parent{Domain, "domain: it could not be copied to its parent\n"};
inline constexpr Failure no_instances{InvalidParameter, "execDomain: the count is not positive\n"};
inline constexpr Failure exec_domain_rank{InvalidParameter,
                                          "execDomain: the stream has more than one axis\n"};
inline constexpr Failure too_many_instances{InvalidParameter,
                                            "execDomain: the count exceeds the stream's length\n"};

// Any call.
inline constexpr Failure invalid_output{InvalidParameter, "launch: an output is invalid\n"};
inline constexpr Failure invalid_input{InvalidParameter, "launch: an input is invalid\n"};
inline constexpr Failure output_elsewhere{Kernel, "launch: an output is on another card\n"};
inline constexpr Failure input_elsewhere{Kernel, "launch: an input is on another card\n"};
inline constexpr Failure input_unallocated{Kernel, "launch: an input could not be allocated\n"};
inline constexpr Failure input_unwritten{Warning, "launch: nothing has been put in an input\n"};
inline constexpr Failure aliasing{InvalidParameter,
                                  "launch: one stream is both input and output\n"};
inline constexpr Failure no_translation{
    Kernel, "launch: the kernel was compiled without address translation\n"};
inline constexpr Failure output_unallocated{Kernel, "launch: an output could not be allocated\n"};
inline constexpr Failure domain_rank{NotSupported,
                                     "launch: an output with more than two axes takes no domain\n"};

// Launches.
inline constexpr Failure no_groups{NotSupported, "launch: the chip has no groups\n"};
inline constexpr Failure no_scatter_temporary{
    Kernel, "launch: there is no room for the scatter's temporary\n"};
inline constexpr Failure output_rank{Warning, "launch: the outputs differ in rank\n"};
inline constexpr Failure output_size{Warning, "launch: the outputs differ in size\n"};
inline constexpr Failure input_rank{InvalidParameter,
                                    "launch: an input differs from the output in rank\n"};
inline constexpr Failure input_resized{InvalidParameter,
                                       "launch: an input was resized to fit the output\n"};
inline constexpr Failure input_not_resized{InvalidParameter,
                                           "launch: an input differs from the output in size\n"};
inline constexpr Failure no_resize_temporary{InvalidParameter,
                                             "launch: there is no room to resize an input\n"};
inline constexpr Failure cannot_run{Kernel, "launch: the kernel could not run\n"};
inline constexpr Failure push_rank{InvalidParameter,
                                   "launch: a vout needs inputs all of rank 1 or all of rank 2\n"};
inline constexpr Failure push_domain{NotSupported, "launch: a vout takes no domain\n"};

// Reductions.
inline constexpr Failure reduction_rank{InvalidParameter,
                                        "reduction: the output has more axes than the input\n"};
inline constexpr Failure not_divisible{InvalidParameter,
                                       "reduction: the output's sizes do not divide the input's\n"};

} // namespace failure
} // namespace brooksim
