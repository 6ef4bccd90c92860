// Methods as the JITs of .NET and of Mono name them. They are shown like those of `mono.h`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "names/tidy.h"

namespace flamekit {

// No style but raw, which this is not for, shows the tier: a method is one frame in all of them.
std::optional<std::string> styled_dotnet_name(std::string_view symbol, NameStyle style);

// `(wrapper managed-to-native) Shop.Cart/Line:Add (string,int)`. Other languages' names can look
// like that, so this is only for a JIT's code.
std::optional<std::string> styled_mono_jit_name(std::string_view symbol, NameStyle style);

}  // namespace flamekit
