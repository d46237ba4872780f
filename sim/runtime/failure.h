// The failures that AMD's runtime records on a stream. A program can print `errorLog()` and test
// `error()`, so both are exactly as they were, spelling and missing line ends included.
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
inline constexpr Failure no_doubles{
    NotSupported, "Stream Allocation : Double precision not supported on underlying hardware\n"};
inline constexpr Failure too_large{
    NotSupported, "Stream Allocation : This dimension not supported on undelyinghardware\n"};
inline constexpr Failure no_buffer{Declaration, "Stream Allocation : Failed to create buffer\n"};
inline constexpr Failure no_memory{Declaration, "Stream Allocation : Failed to create Buffer\n"};

// Transfers.
inline constexpr Failure read_null{InvalidParameter,
                                   "Stream Read : Stream can't read from a NULL pointer\n"};
inline constexpr Failure read_unallocated{Read, "Stream Read : Could not flush previous events\n"};
inline constexpr Failure write_null{InvalidParameter,
                                    "Stream Write : Stream can't write to a NULL pointer\n"};
inline constexpr Failure write_unallocated{Write, "Stream Write : Uninitialized stream\n"};
inline constexpr Failure assign_invalid{InvalidParameter, "Stream Assign : Invalid input stream\n"};
inline constexpr Failure assign_shape{
    InvalidParameter,
    "Stream Assign : Input stream rank and dimension doesn't match with destination\n"};
inline constexpr Failure assign_from_unallocated{InvalidParameter,
                                                 "Stream Assign : Uninitialized input stream\n"};
inline constexpr Failure assign_to_unallocated{Assign,
                                               "Assign : Could not flush previous events\n"};

// domain() and execDomain().
inline constexpr Failure domain_null_start{InvalidParameter,
                                           "Domain Operator : Domain start point can't be NULL\n"};
inline constexpr Failure domain_null_end{InvalidParameter,
                                         "Domain Operator : Domain end point can't be NULL\n"};
inline constexpr Failure domain_backwards{
    InvalidParameter,
    "Domain Operator : Start point is more than end point, failed to create domain stream \n"};
inline constexpr Failure domain_too_large{InvalidParameter,
                                          "Domain Operator : Domain dimensions are bigger than "
                                          "original stream, failed to create domain stream \n"};
inline constexpr Failure copy_from_parent{
    Domain, "Domain Operator : Failed to copy data from parent stream to domain stream"};
inline constexpr Failure copy_to_parent{
    Domain, "Domain Operator : Failed to copy data from domain stream to parent stream"};
inline constexpr Failure no_instances{InvalidParameter,
                                      "Exec Domain : Number of threads must be more than 0\n"};
inline constexpr Failure exec_domain_rank{InvalidParameter,
                                          "Exec Domain : This API is valid only for 1D stream\n"};
inline constexpr Failure too_many_instances{
    InvalidParameter, "Exec Domain : Number of threads specified more than stream dimension\n"};

// Any call.
inline constexpr Failure invalid_output{InvalidParameter,
                                        "Kernel Execution : Invalid output stream.\n"};
inline constexpr Failure invalid_input{InvalidParameter,
                                       "Kernel Execution : Invalid Input stream.\n"};
inline constexpr Failure output_elsewhere{
    Kernel, "Kernel Execution : Output stream device is different from current device.\n"};
inline constexpr Failure input_elsewhere{
    Kernel, "Kernel Execution : Input stream device is different from current device.\n"};
inline constexpr Failure input_unallocated{Kernel,
                                           "Kernel Execution : Input streams Allocation failed.\n"};
inline constexpr Failure input_unwritten{
    Warning, "Kernel Execution : Uninitialized Input streams. The results might be undefined.\n"};
inline constexpr Failure aliasing{InvalidParameter,
                                  "Kernel Execution : Input stream is same as output stream.\n"
                                  "Binding kernels read-write is prohibited.\n"};
inline constexpr Failure no_translation{Kernel,
                                        "Kernel Execution : No appropriate map technique found\n"};
inline constexpr Failure output_unallocated{Kernel,
                                            "Kernel Execution : Output stream is not allocated\n"};
inline constexpr Failure domain_rank{
    NotSupported, "Kernel Execution : Setting Execution domain not supported for 3D streams\n"};

// Launches.
inline constexpr Failure no_groups{
    NotSupported, "Kernel Execution : Compute Shader is not supported on underlying hardware\n"};
inline constexpr Failure no_scatter_temporary{
    Kernel, "Kernel Execution : Failed to create temporary linear stream\n"};
inline constexpr Failure output_rank{Warning,
                                     "Kernel Execution : output stream rank doesn't match  with "
                                     "first output rank. The results might be undefined\n"};
inline constexpr Failure output_size{
    Warning, "Kernel Execution : output stream dimension doesn't match  "
             "with first output dimension. The results might be undefined\n"};
inline constexpr Failure input_rank{
    InvalidParameter,
    "Kernel Execution : input stream rank doesn't match with first output rank.\n"};
inline constexpr Failure input_resized{
    InvalidParameter,
    "Kernel Execution : Input stream dimension doesn't match with output dimension. An implicit "
    "resize is done to match output dimension. In the next release this feature will be "
    "deprecated\n"};
inline constexpr Failure input_not_resized{
    InvalidParameter, "Kernel Execution : Input stream dimension doesn't match with output "
                      "dimension. Results might be undefined\n"};
inline constexpr Failure no_resize_temporary{
    InvalidParameter, "Kernel Execution : Failed to createtemporary resized input stream.\n"};
inline constexpr Failure cannot_run{Kernel, "Kernel Execution : Failed to run kernel\n"};

// Reductions.
inline constexpr Failure reduction_rank{
    InvalidParameter,
    "Kernel Execution : Reduction operation don't allow output rank > input rank"};
inline constexpr Failure not_divisible{
    InvalidParameter, "Kernel Execution : Input dimensions should be integral multiple of output "
                      "dimensions.\nThe results might be undefined."};

} // namespace failure
} // namespace brooksim
