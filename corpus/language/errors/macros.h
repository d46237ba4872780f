#define SCALE(x) ((x) * factor)

kernel float half_of(float x) { return x / tow; }
