// Parquet, for DuckDB, Spark and their like: a row for each sample, span, instant or allocation, in
// each of its metrics. Every file has the same columns, so a folder of them is one table.
#pragma once

#include "formats/writer.h"

namespace flamekit::parquet {

extern const Writer kWriter;

}  // namespace flamekit::parquet
