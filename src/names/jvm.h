// The classes and methods that a JVM reports, as in `app.Cart.add(Lapp/Item;)V`.
#pragma once

#include <string>
#include <string_view>

#include "names/tidy.h"

namespace flamekit {

// Tidy and short names have no descriptor, and are the same in every run.
std::string styled_jvm_name(std::string_view symbol, NameStyle style);

}  // namespace flamekit
