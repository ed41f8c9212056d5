#pragma once

#include <stdexcept>

namespace plimsoll {

// Input that Plimsoll cannot use. The text is written for whoever supplied the input: it becomes the body of a 4xx
// reply, or the last line of a command that exits with status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace plimsoll
