/* C that is not C++. */
int checksum(const char* this) {
  int new = 0;
  while (*this)
    new += *this++;
  return new;
}
