// `--explain`: each call as the card got it, on stderr, before it runs.
#pragma once

#include "sim/device/observer.h"
#include "tools/explain/card_call.h"

namespace brooksim::explain {

class Explainer : public Observer, public RuntimeObserver {
public:
  explicit Explainer(bool json) : json_(json) {}

  /// For a runtime other than that of Brook+, which describes its own calls.
  void explain(const CardCall& call);

  void allocated(const AllocationEvent& event) override;
  void launching(const PassEvent& event) override;
  void reducing(const FoldEvent& event) override;
  void refused(const RefusalEvent& event) override;

private:
  template <class Subject>
  void print(const Subject& subject);

  bool json_;
  bool has_begun_ = false;
};

/// Each gives one line, whose "format" is "brooksim-explain".
std::string to_json(const CardCall& call);
std::string to_json(const AllocationEvent& event);
std::string to_json(const RefusalEvent& event);

/// "input", "gather", "output" or "scatter".
std::string_view role_of(const PassBuffer& buffer);

/// "zeros", "the bytes of the freed stream 'a'", ...
std::string what_it_holds(const AllocationEvent& event);

} // namespace brooksim::explain
