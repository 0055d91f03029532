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
    List = 4,
    Done = 128,
    Refused = 129,
    SendBytes = 130
};

/// All of a message but its payload.
struct Envelope {
    /// Reads an envelope. Throws Disconnected, or BadData for anything that is not a message of this version.
    static Envelope readFrom(const Connection& connection);
    void writeTo(const Connection& connection) const;

    MessageKind kind = MessageKind::Done;
    /// The message's header: a JSON object, or plain text in a refusal.
    std::string header;
    std::int64_t payloadBytes = 0;
    /// Whether the message carries the proof that its sender is on this machine, which no relay can give.
    bool isLocal = false;
};

struct OpeningRequest {
    std::string desktop;
    std::vector<std::filesystem::path> paths;
};

/// `parseLiveArray`, `parseFetch` and `parseOpening` read a request's header, and throw Error if it is
/// invalid.
LiveArray parseLiveArray(const std::string& header);
std::string parseFetch(const std::string& header);
OpeningRequest parseOpening(const std::string& header);

/// Asks the window that listens at `socket` to open the paths. Returns false if there is no such window on
/// this desktop.
bool handOver(const std::filesystem::path& socket, const std::vector<std::filesystem::path>& paths);

}  // namespace texelscope
