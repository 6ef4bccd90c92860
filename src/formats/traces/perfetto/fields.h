// The numbers of the fields that are read, a namespace for each of Perfetto's messages.
#pragma once

#include <cstdint>

#include "base/protobuf.h"

namespace flamekit::perfetto {

using protobuf::Field;
using protobuf::Message;

namespace trace_packet {
inline constexpr uint32_t kFtrace = 1;
inline constexpr uint32_t kProcessTree = 2;
inline constexpr uint32_t kChromeEvents = 5;
inline constexpr uint32_t kClockSnapshot = 6;
inline constexpr uint32_t kSystemStatistics = 7;
inline constexpr uint32_t kTimestamp = 8;
inline constexpr uint32_t kProcessStatistics = 9;
inline constexpr uint32_t kSequenceId = 10;
inline constexpr uint32_t kTrackEvent = 11;
inline constexpr uint32_t kInternedData = 12;
inline constexpr uint32_t kSequenceFlags = 13;
inline constexpr uint32_t kTraceConfig = 33;
inline constexpr uint32_t kTraceStatistics = 35;
inline constexpr uint32_t kHeapProfile = 37;
inline constexpr uint32_t kAndroidLog = 39;
inline constexpr uint32_t kStateCleared = 41;
inline constexpr uint32_t kPreviousDropped = 42;
inline constexpr uint32_t kProcessDescriptor = 43;
inline constexpr uint32_t kThreadDescriptor = 44;
inline constexpr uint32_t kCompressedPackets = 50;
inline constexpr uint32_t kStreamingProfile = 54;
inline constexpr uint32_t kHeapGraph = 56;
inline constexpr uint32_t kClockId = 58;
inline constexpr uint32_t kDefaults = 59;
inline constexpr uint32_t kTrackDescriptor = 60;
inline constexpr uint32_t kModuleSymbols = 61;
inline constexpr uint32_t kPerfSample = 66;
inline constexpr uint32_t kFrameTimeline = 76;
inline constexpr uint32_t kFirstOnSequence = 87;
inline constexpr uint32_t kEtw = 95;
inline constexpr uint32_t kZstdPackets = 133;
inline constexpr uint32_t kStackSample = 135;

// Configuration, statistics, markers and other metadata: nothing that happened in the program.
inline constexpr uint32_t kAboutRecording[] = {33, 34, 36, 45, 46, 47, 48,  51, 67,
                                               69, 70, 72, 78, 89, 90, 124, 126};
}  // namespace trace_packet

namespace chrome_events {
inline constexpr uint32_t kEvent = 1;
inline constexpr uint32_t kFtraceText = 4;
inline constexpr uint32_t kJson = 5;
}  // namespace chrome_events

namespace legacy_json {
inline constexpr uint32_t kType = 1;
inline constexpr uint32_t kText = 2;
}  // namespace legacy_json

namespace trace_statistics {
inline constexpr uint32_t kBuffer = 1;
}  // namespace trace_statistics

namespace packet_defaults {
inline constexpr uint32_t kTrackEvent = 11;
inline constexpr uint32_t kPerfSample = 12;
inline constexpr uint32_t kClockId = 58;
}  // namespace packet_defaults

namespace clock_snapshot {
inline constexpr uint32_t kClock = 1;
inline constexpr uint32_t kTraceClock = 2;
}  // namespace clock_snapshot

namespace clock_reading {
inline constexpr uint32_t kId = 1;
inline constexpr uint32_t kTimestamp = 2;
inline constexpr uint32_t kIsIncremental = 3;
inline constexpr uint32_t kUnitMultiplier = 4;
}  // namespace clock_reading

namespace interned {
inline constexpr uint32_t kCategory = 1;
inline constexpr uint32_t kEventName = 2;
inline constexpr uint32_t kAnnotationName = 3;
inline constexpr uint32_t kSourceLocation = 4;
inline constexpr uint32_t kFunctionName = 5;
inline constexpr uint32_t kFrame = 6;
inline constexpr uint32_t kCallstack = 7;
inline constexpr uint32_t kBuildId = 16;
inline constexpr uint32_t kMappingPath = 17;
inline constexpr uint32_t kSourcePath = 18;
inline constexpr uint32_t kMapping = 19;
inline constexpr uint32_t kLogMessage = 20;
inline constexpr uint32_t kAnnotationText = 29;
}  // namespace interned

namespace interned_entry {
inline constexpr uint32_t kId = 1;
inline constexpr uint32_t kText = 2;
}  // namespace interned_entry

namespace track_descriptor {
inline constexpr uint32_t kUuid = 1;
inline constexpr uint32_t kName = 2;
inline constexpr uint32_t kProcess = 3;
inline constexpr uint32_t kThread = 4;
inline constexpr uint32_t kParent = 5;
inline constexpr uint32_t kCounter = 8;
inline constexpr uint32_t kStaticName = 10;
inline constexpr uint32_t kAtraceName = 13;
}  // namespace track_descriptor

namespace process_descriptor {
inline constexpr uint32_t kPid = 1;
inline constexpr uint32_t kCommandLine = 2;
inline constexpr uint32_t kName = 6;
}  // namespace process_descriptor

namespace thread_descriptor {
inline constexpr uint32_t kPid = 1;
inline constexpr uint32_t kTid = 2;
inline constexpr uint32_t kName = 5;
inline constexpr uint32_t kReferenceMicroseconds = 6;
}  // namespace thread_descriptor

namespace counter_descriptor {
inline constexpr uint32_t kType = 1;
inline constexpr uint32_t kUnit = 3;
inline constexpr uint32_t kUnitMultiplier = 4;
inline constexpr uint32_t kIsIncremental = 5;
inline constexpr uint32_t kUnitName = 6;
}  // namespace counter_descriptor

namespace process_tree {
inline constexpr uint32_t kProcess = 1;
inline constexpr uint32_t kThread = 2;
inline constexpr uint32_t kId = 1;
inline constexpr uint32_t kCommandLine = 3;
inline constexpr uint32_t kThreadName = 2;
inline constexpr uint32_t kThreadPid = 3;
}  // namespace process_tree

namespace track_event {
inline constexpr uint32_t kDeltaMicroseconds = 1;
inline constexpr uint32_t kCategoryId = 3;
inline constexpr uint32_t kAnnotation = 4;
inline constexpr uint32_t kTask = 5;
inline constexpr uint32_t kLegacy = 6;
inline constexpr uint32_t kType = 9;
inline constexpr uint32_t kNameId = 10;
inline constexpr uint32_t kTrack = 11;
inline constexpr uint32_t kExtraValue = 12;
inline constexpr uint32_t kMicroseconds = 16;
inline constexpr uint32_t kLogMessage = 21;
inline constexpr uint32_t kCategory = 22;
inline constexpr uint32_t kName = 23;
inline constexpr uint32_t kCounterValue = 30;
inline constexpr uint32_t kExtraTrack = 31;
inline constexpr uint32_t kSourceLocation = 33;
inline constexpr uint32_t kSourceLocationId = 34;
inline constexpr uint32_t kOldFlow = 36;
inline constexpr uint32_t kOldFlowEnd = 42;
inline constexpr uint32_t kRealCounterValue = 44;
inline constexpr uint32_t kExtraRealTrack = 45;
inline constexpr uint32_t kExtraRealValue = 46;
inline constexpr uint32_t kFlow = 47;
inline constexpr uint32_t kFlowEnd = 48;
inline constexpr uint32_t kCallstack = 55;
inline constexpr uint32_t kCallstackId = 56;
}  // namespace track_event

namespace legacy_event {
inline constexpr uint32_t kNameId = 1;
inline constexpr uint32_t kPhase = 2;
inline constexpr uint32_t kDurationMicroseconds = 3;
inline constexpr uint32_t kUnscopedId = 6;
inline constexpr uint32_t kIdScope = 7;
inline constexpr uint32_t kBindId = 8;
inline constexpr uint32_t kLocalId = 10;
inline constexpr uint32_t kGlobalId = 11;
inline constexpr uint32_t kBindsToEnclosing = 12;
inline constexpr uint32_t kFlowDirection = 13;
inline constexpr uint32_t kPid = 18;
inline constexpr uint32_t kTid = 19;
}  // namespace legacy_event

namespace task_execution {
inline constexpr uint32_t kSourceLocationId = 1;
}  // namespace task_execution

namespace log_message {
inline constexpr uint32_t kBodyId = 2;
}  // namespace log_message

namespace source_location {
inline constexpr uint32_t kFile = 2;
inline constexpr uint32_t kFunction = 3;
inline constexpr uint32_t kLine = 4;
}  // namespace source_location

namespace annotation {
inline constexpr uint32_t kNameId = 1;
inline constexpr uint32_t kBoolean = 2;
inline constexpr uint32_t kUnsigned = 3;
inline constexpr uint32_t kSigned = 4;
inline constexpr uint32_t kReal = 5;
inline constexpr uint32_t kText = 6;
inline constexpr uint32_t kPointer = 7;
inline constexpr uint32_t kNested = 8;
inline constexpr uint32_t kJson = 9;
inline constexpr uint32_t kName = 10;
inline constexpr uint32_t kMember = 11;
inline constexpr uint32_t kElement = 12;
inline constexpr uint32_t kTextId = 17;
}  // namespace annotation

namespace nested_value {
inline constexpr uint32_t kType = 1;
inline constexpr uint32_t kKey = 2;
inline constexpr uint32_t kMember = 3;
inline constexpr uint32_t kElement = 4;
inline constexpr uint32_t kSigned = 5;
inline constexpr uint32_t kReal = 6;
inline constexpr uint32_t kBoolean = 7;
inline constexpr uint32_t kText = 8;
}  // namespace nested_value

namespace perf_sample {
inline constexpr uint32_t kCpu = 1;
inline constexpr uint32_t kPid = 2;
inline constexpr uint32_t kTid = 3;
inline constexpr uint32_t kCallstack = 4;
inline constexpr uint32_t kCount = 6;
inline constexpr uint32_t kFollowerCount = 7;
inline constexpr uint32_t kRecordsLost = 17;
inline constexpr uint32_t kSkipReason = 18;
inline constexpr uint32_t kProducerEvent = 19;
}  // namespace perf_sample

namespace producer_event {
inline constexpr uint32_t kStopReason = 1;
}  // namespace producer_event

namespace perf_defaults {
inline constexpr uint32_t kTimebase = 1;
}  // namespace perf_defaults

namespace tracepoint {
inline constexpr uint32_t kName = 1;
}  // namespace tracepoint

namespace timebase {
inline constexpr uint32_t kPeriod = 1;
inline constexpr uint32_t kFrequency = 2;
inline constexpr uint32_t kTracepoint = 3;
inline constexpr uint32_t kCounter = 4;
inline constexpr uint32_t kRawEvent = 5;
inline constexpr uint32_t kName = 10;
inline constexpr uint32_t kModifier = 12;
}  // namespace timebase

namespace raw_event {
inline constexpr uint32_t kType = 1;
inline constexpr uint32_t kConfig = 2;
inline constexpr uint32_t kUnitName = 5;
}  // namespace raw_event

namespace streaming_profile {
inline constexpr uint32_t kCallstack = 1;
inline constexpr uint32_t kDeltaMicroseconds = 2;
}  // namespace streaming_profile

namespace callstack {
inline constexpr uint32_t kFrame = 2;
}  // namespace callstack

namespace stack_frame {
inline constexpr uint32_t kFunctionName = 2;
inline constexpr uint32_t kMapping = 3;
inline constexpr uint32_t kAddress = 4;
inline constexpr uint32_t kSourcePath = 5;
inline constexpr uint32_t kLine = 6;
}  // namespace stack_frame

namespace memory_mapping {
inline constexpr uint32_t kBuildId = 2;
inline constexpr uint32_t kStartOffset = 3;
inline constexpr uint32_t kStart = 4;
inline constexpr uint32_t kEnd = 5;
inline constexpr uint32_t kLoadBias = 6;
inline constexpr uint32_t kPathPart = 7;
inline constexpr uint32_t kExactOffset = 8;
}  // namespace memory_mapping

namespace module_symbols {
inline constexpr uint32_t kPath = 1;
inline constexpr uint32_t kBuildId = 2;
inline constexpr uint32_t kAddress = 3;
}  // namespace module_symbols

namespace address_symbols {
inline constexpr uint32_t kAddress = 1;
inline constexpr uint32_t kLine = 2;
}  // namespace address_symbols

namespace symbol_line {
inline constexpr uint32_t kFunction = 1;
inline constexpr uint32_t kFile = 2;
inline constexpr uint32_t kNumber = 3;
}  // namespace symbol_line

}  // namespace flamekit::perfetto
