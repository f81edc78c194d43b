// libFuzzer's way into each parser. Each reads the input and uses what it got, as its callers do.
// It may throw `Error`. Any other exception, a crash or a hang is a finding.
#pragma once

#include <string_view>

namespace lanewise {
struct Artifact;
} // namespace lanewise

namespace lanewise::parsers {

/// The first byte picks the parameter's type.
void readValue(std::string_view input);
/// Likewise.
void readNumberText(std::string_view input);
void readTable(std::string_view input);
void readNpy(std::string_view input);
void readReplLines(std::string_view input);
/// A line with the value of Inference-Header-Content-Length, and then the body.
void readTensors(std::string_view input);
/// An entry whose checksum is right.
void readCacheEntry(std::string_view input);
/// A tag, and then the message.
void readWorkerMessage(std::string_view input);

/// Prints the report, and prepares a call of each kernel.
void use(const Artifact &artifact);

/// A broken promise is a finding too.
void require(bool holds, const char *promise);

} // namespace lanewise::parsers
