#pragma once

#include "core/engine/live/LiveArray.h"
#include "core/link/Socket.h"

// The messages of the live link, as docs/link.md describes them.

namespace texelscope {

inline constexpr std::uint16_t linkVersion = 1;

enum class MessageKind : std::uint8_t {
    Ping = 0,
    Show = 1,
    Fetch = 2,
    Open = 3,
    Done = 128,
    Refused = 129,
    SendBytes = 130
};

/// All of a message but its payload.
struct Envelope {
    /// Throws Disconnected, or BadData for what is no message of this version.
    static Envelope readFrom(const Connection& connection);
    void writeTo(const Connection& connection) const;

    MessageKind kind = MessageKind::Done;
    /// A JSON object. In a refusal, plain text.
    std::string header;
    std::int64_t payloadBytes = 0;
    /// The message goes with the proof that its sender is on this machine, which no relay can give.
    bool isLocal = false;
};

struct OpeningRequest {
    std::string desktop;
    std::vector<std::filesystem::path> paths;
};

/// These read a request's header, and throw Error.
LiveArray parseLiveArray(const std::string& header);
std::string parseFetch(const std::string& header);
OpeningRequest parseOpening(const std::string& header);

/// Has the window at that socket open the paths. Returns false if there is none on this desktop.
bool handOver(const std::filesystem::path& socket, const std::vector<std::filesystem::path>& paths);

}  // namespace texelscope
