// A trace as a series of packets, some of which hold further packets, compressed.
#pragma once

#include <functional>

#include "formats/reader.h"
#include "formats/traces/perfetto/fields.h"

namespace flamekit::perfetto {

// A pprof file also starts with its field 1, so this looks inside the first packets.
Confidence recognise(std::string_view head);

// `place` is that of the packet, or of the one that it was compressed in. A packet for which
// `visit` throws Damage or protobuf::Malformed is reported, and the next one is read.
using PacketVisitor = std::function<void(Message packet, Place place)>;

// Throws Damage where the series breaks off.
void for_each_packet(ReadContext& context, const PacketVisitor& visit);

}  // namespace flamekit::perfetto
