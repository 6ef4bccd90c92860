// How the .NET runtime names its code in a perf map or a jitdump.
#pragma once

#include <optional>
#include <string_view>

namespace flamekit {

// `instance void [Shop] Shop.Cart`1+Line[System.Int32]::Add(string)[OptimizedTier1]`
struct DotnetMethod {
  std::string_view assembly;    // `Shop`
  std::string_view type;        // Shop.Cart`1+Line[System.Int32]
  std::string_view name;        // `Add`
  std::string_view parameters;  // `(string)`
  std::string_view tier;        // `OptimizedTier1`; empty if the runtime was told to leave it out

  bool is_same_method(const DotnetMethod& other) const {
    return assembly == other.assembly && type == other.type && name == other.name &&
           parameters == other.parameters;
  }
};

std::optional<DotnetMethod> parse_dotnet_method(std::string_view symbol);

// Of `stub<12> Allocate<FixupPrecode>`, which passes a call on, this is `FixupPrecode`.
std::optional<std::string_view> parse_dotnet_stub(std::string_view symbol);

}  // namespace flamekit
