// What can be told from the text of any symbol, whatever its language.
#pragma once

#include <string>
#include <string_view>

namespace flamekit {

inline constexpr std::string_view kUnknownName = "[unknown]";

// Empty, or one of the marks that profilers print for a missing symbol, such as `??`.
bool is_unknown_symbol(std::string_view symbol);

// What stands in for a missing symbol: `[libz.so.1]`, or `[unknown]` without a module.
std::string name_after_module(std::string_view module);

// Whether `name` only stands in for a missing one: `[unknown]`, `[libz.so.1]`, `0x4011f0`.
bool is_placeholder_name(std::string_view name, std::string_view module);

// Removes a final `+0x1f`.
std::string_view without_offset(std::string_view symbol);

// DTrace and VTune write module`function. In .NET's List`1 and MSVC's f::`vftable' it is no module.
std::string_view take_module(std::string_view& name);

}  // namespace flamekit
