#include "tests/support/Requests.h"

#include "core/link/LinkService.h"
#include "core/link/Message.h"
#include "tests/support/Fixtures.h"

#include <fmt/format.h>
#include <sys/socket.h>

namespace texelscope::test {
namespace {

std::string requestBytes(MessageKind kind, const std::string& header, const std::string& payload = {}) {
    const auto word = [](std::uint64_t value, std::size_t bytes) {
        return std::string(reinterpret_cast<const char*>(&value), bytes);
    };
    return "TXSC" + word(1, 2) + word(static_cast<std::uint64_t>(kind), 2) + word(header.size(), 8) +
           word(payload.size(), 8) + header + payload;
}

}  // namespace

std::vector<std::string> requestSeeds() {
    const auto show = [](const std::string& rest, std::size_t bytes) {
        return requestBytes(MessageKind::Show, R"({"type":"bfloat16",)" + rest + '}',
                            std::string(bytes, '?'));
    };
    std::vector<std::string> seeds{
        show(R"("name":"a","shape":[1,2,2],"at":[1,0,2])", 8),
        show(R"("name":"a","shape":[2,3,4],"append":true)", 48),
        show(R"("name":"b","shape":[1,1,2,2],"channels_first":true,"over":"a","labels":true)", 8),
        show(fmt::format(R"("name":"a","shape":[2,2],"device":{{"gpu":"{:032}","handle":"{:0128}",)"
                         R"("offset":64,"strides":[-16,2]}})",
                         0, 0),
             0),
        requestBytes(MessageKind::Open, R"({"desktop":"none","paths":["/a%20b"]})")};
    for (std::string& seed : seeds)
        seed =
            fmt::format("{}{}{}", show(R"("name":"a","shape":[2,3,4],"axes":"zyx","spacing":[2,1,0.5])", 48),
                        seed, requestBytes(MessageKind::Fetch, R"({"name":"a"})"));
    return seeds;
}

std::string answersTo(const std::string& bytes, Engine& engine) {
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
    const Connection client{Descriptor(ends[0])};
    const Connection window{Descriptor(ends[1])};
    client.write(std::as_bytes(std::span(bytes)));
    shutdown(ends[0], SHUT_WR);
    LinkService service(engine, [] {});
    for (int request = 0; request < 3; ++request) service.serve(window, {});

    // Without a GPU, nothing else would look at the strides.
    if (const std::size_t last = bytes.rfind("}}"); last != std::string::npos)
        errorFrom([&] {
            const std::size_t first = std::min(bytes.rfind(R"({"type)", last), last);
            const LiveArray incoming = parseLiveArray(bytes.substr(first, last + 2 - first));
            if (!incoming.onDevice) return;
            const LiveArrayPlan plan(incoming, nullptr, nullptr);
            requireInside(incoming, 1 << 20);
            const Layout& layout = plan.result.layout;
            plan.stridedOf(incoming, {.frame = layout.frames - 1, .layer = layout.layers - 1});
        });
    std::string answers(1 << 16, '\0');
    answers.resize(std::max<ssize_t>(recv(ends[0], answers.data(), answers.size(), MSG_DONTWAIT), 0));
    return answers;
}

}  // namespace texelscope::test
