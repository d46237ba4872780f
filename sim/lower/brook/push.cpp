#include "sim/lower/brook/push.h"

namespace brooksim::lowering {

void push(core::Builder& builder, const PushTarget& target, const Numbers& value) {
  const auto keep_as = [&](Term number) {
    if (target.packed) {
      const auto& [stream, first] = *target.packed;
      const Term place = first + number;
      const Term width = builder.size(stream.leaves[0], 0);
      const ArrayElement element{&stream,
                                 {apply(core::Op::RemainderUnsigned, place, width),
                                  apply(core::Op::DivideUnsigned, place, width)}};
      write(builder, whole(element, stream.types[0]), value);
    }
    builder.write(target.count, number + 1);
  };
  if (target.limit == 1) // Stanford's compiler made it an ordinary output, so the last value stays.
    return keep_as(builder.integer(0));

  // Without a limit, counting may stop once no stream could hold so many.
  constexpr std::uint32_t too_many = limits::elements + 1;
  const Term count = builder.read(target.count);
  builder.artificial_unless(count ==
                                (target.limit > 0 ? std::min(target.limit, too_many) : too_many),
                            [&] { keep_as(count); });
}

} // namespace brooksim::lowering
