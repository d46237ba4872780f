#include <brook/brook.hpp>

using namespace std;

void above(const float limit, const __BRTIter& place, brook::stream& kept);
void brighten(const fixed2 gain, brook::stream a, brook::stream b);

int main() {
  char* device = NULL;
  int threads = -1;
  brook::initialize("cal", NULL, &device, &threads);

  // x is 1, 2, 3 and y is 0, 10.
  brook::iter grid(brook::__BRTFLOAT2, 2, 3, -1, 1.0f, 4.0f, 0.0f, 20.0f, -1);
  brook::stream kept = brook::stream::create<float2>(1);
  above(1.5f, grid, kept);
  streamPrint(kept);

  fixed2* pixels = static_cast<fixed2*>(brcalloc(6, sizeof(fixed2)));
  brook::stream bright = brook::stream::create<fixed2>(2, 3);
  bright.read(pixels);
  brook::write_query query = brook::write_query::create();
  query.begin();
  brighten(fixed2(0.2f, 1.0f), kept, bright); //~ warning: only the leading components are used
  query.end();
  bright.write(pixels);
  for (int i = 0; i < 6; ++i)
    cout << +pixels[i].x << ' ' << +pixels[i].y << ", ";
  cout << query.count() << " wrote, on " << device << ' ' << fixed << 0.5 << '\n';
  brfree(pixels);
}
