// What a parser throws at a fault in its bytes. ReadContext::salvage turns it into a warning.
#pragma once

#include <cstdint>
#include <string>

#include "base/error.h"

namespace flamekit {

class Damage : public ContentError {
 public:
  // `cause` is like "a string's index is out of range".
  Damage(uint64_t offset, const std::string& cause) : ContentError(cause, offset) {}

  // The bytes end in the middle of something.
  static Damage cut_off(uint64_t offset) {
    Damage damage(offset, "the input ends early");
    damage.is_cut_off_ = true;
    return damage;
  }

  uint64_t offset() const { return *known_offset(); }
  bool is_cut_off() const { return is_cut_off_; }

 private:
  bool is_cut_off_ = false;
};

}  // namespace flamekit
