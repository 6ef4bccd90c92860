// From the pipeline's errors, diagnostics and weights to the public ones.
#pragma once

#include <span>

#include "base/error.h"
#include "flamekit/flamekit.h"
#include "model/diagnostics.h"
#include "model/weight.h"

namespace flamekit::api {

// Runs `work`, and lets only the public kind of Error out.
template <class Work>
auto with_public_errors(const Work& work) {
  try {
    return work();
  } catch (const flamekit::Error& error) {
    throw Error(error.what());
  }
}

inline std::vector<Message> messages_of(std::span<const Diagnostic> entries) {
  std::vector<Message> messages;
  for (const Diagnostic& entry : entries) {
    messages.push_back(
        {std::string(entry.reason.code), entry.message(), entry.reason.severity != Severity::note});
  }
  return messages;
}

// Neither loses a digit.
Profile::Weight to_public(Weight weight);
Weight to_internal(Profile::Weight weight);

}  // namespace flamekit::api
