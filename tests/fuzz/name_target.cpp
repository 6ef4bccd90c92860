// Gives any bytes to all that demangles, tidies, shortens or classifies a name.
#include "base/module_kind.h"
#include "base/text.h"
#include "base/unicode.h"
#include "names/mono.h"
#include "names/msvc.h"
#include "names/ocaml.h"
#include "names/shorten.h"
#include "names/stable.h"
#include "names/swift.h"
#include "names/tidy.h"
#include "targets.h"

namespace flamekit::test {

// The first line is a symbol, and the rest its module or its name in Mono's source.
void fuzz_names(std::string_view bytes, Outputs /*outputs*/) {
  const std::string_view symbol = take_until(bytes, '\n');
  for (const NameStyle style :
       {NameStyle::raw, NameStyle::full, NameStyle::tidy, NameStyle::compact}) {
    const std::string name = styled_name(symbol, bytes, style);
    require(!name.empty() || symbol.empty(), "no name is tidied away", symbol);
    if (style != NameStyle::full) continue;
    require(column_width(shortened_to_width(printable(name), 20)) <= 20, "a short name fits", name);
    shorter_names(name);
    package_of(name);
    stable_name(name);
  }
  split_inlined_methods(symbol);
  without_msvc_specifiers(symbol);
  without_ocaml_stamp(symbol);
  guess_mono_method(symbol, MonoOrigin::unknown);
  guess_mono_method(symbol, MonoOrigin::mono_module);
  match_mono_method(symbol, bytes);
  is_placeholder_name(symbol, bytes);
  is_mangled_swift(symbol);
  is_swift_phrase(symbol);
  for (const auto classify : {is_kernel_module, is_jit_module, is_system_runtime, is_mono_module}) {
    classify(bytes);
  }
}

}  // namespace flamekit::test
