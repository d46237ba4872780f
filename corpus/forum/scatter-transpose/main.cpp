// Transposes a matrix of WIDTH by HEIGHT counting numbers, with a domain of the output's shape.
#include "brookgenfiles/transpose.h"
#include "matrix.h"

#include <string>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("arguments: WIDTH HEIGHT\n", stderr);
    return 2;
  }
  const unsigned width = std::stoi(argv[1]), height = std::stoi(argv[2]);
  unsigned input_shape[] = {width, height}, output_shape[] = {height, width};
  brook::Stream<float> input(2, input_shape);
  brook::Stream<float> output(2, output_shape);

  std::vector<float> cells = counting(width * height);
  input.read(cells.data());
  transpose_by_scatter.domainSize(uint4(height, width, 1, 1));
  transpose_by_scatter(input, output);
  output.write(cells.data());
  print(cells, height);
}
