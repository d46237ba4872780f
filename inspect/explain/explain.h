// `--explain`: each call as the card got it, on stderr, before it runs.
#pragma once

#include "inspect/explain/card_call.h"

namespace brooksim::explain {

std::unique_ptr<Observer> make_observer(bool json);

/// Each gives one line, whose "format" is "brooksim-explain".
std::string to_json(const CardCall& call);
std::string to_json(const AllocationEvent& event);

/// "zeros", "the freed stream 'a'", ...
std::string what_it_holds(const AllocationEvent& event);

} // namespace brooksim::explain
