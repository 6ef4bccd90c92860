// flamekit as a library: read a profile or build one, filter it, walk it, query it, compare it with
// another, and write or render it. This is the one header to include.
//
// Formats, metrics, filters and their spellings are those of the command line. Every function
// that can fail throws Error. Nothing is printed: what a user should know comes back as Messages.
#pragma once

#include "flamekit/builder.h"
#include "flamekit/call_tree.h"
#include "flamekit/diff.h"
#include "flamekit/profile.h"
#include "flamekit/query.h"
#include "flamekit/rows.h"
#include "flamekit/weight.h"
