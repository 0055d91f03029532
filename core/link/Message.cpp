#include "core/link/Message.h"

#include "core/io/text/GeometryJson.h"
#include "core/io/text/Json.h"
#include "core/scene/looks/ColourMaps.h"

#include "core/base/Url.h"
#include <QByteArray>
#include <fmt/format.h>

namespace texelscope {
namespace {

constexpr std::array linkMagic{'T', 'X', 'S', 'C'};
constexpr std::uint64_t longestLinkHeader = 1 << 20;
constexpr std::size_t longestLiveName = 256;

struct Preamble {
    std::array<char, 4> magic = linkMagic;
    std::uint16_t version = linkVersion;
    std::uint16_t kind = 0;
    std::uint64_t headerBytes = 0;
    std::uint64_t payloadBytes = 0;
};

/// Gives `take` the header's object, and names whatever is missing from that or of the wrong type.
template <class Take>
auto fromHeader(const std::string& header, const Take& take) {
    const nlohmann::json object = parsedJson(header);
    if (!object.is_object()) throw BadData("the message's header is not a JSON object.");
    try {
        return take(object);
    } catch (const nlohmann::json::exception& error) {
        throw BadData(fmt::format("the message's header is malformed: {}", error.what()));
    }
}

std::int64_t integerOf(const nlohmann::json& value) {
    if (!value.is_number_integer()) throw BadData("sizes, strides and indices should be whole numbers.");
    return value;
}

std::vector<std::int64_t> integersOf(const nlohmann::json& list) {
    std::vector<std::int64_t> integers;
    for (const nlohmann::json& value : list.get_ref<const nlohmann::json::array_t&>())
        integers.push_back(integerOf(value));
    return integers;
}

std::string liveNameOf(const nlohmann::json& object) {
    std::string name = object.at("name");
    if (name.empty() || name.size() > longestLiveName)
        throw BadData(fmt::format("a name should be from 1 to {} bytes long.", longestLiveName));
    return name;
}

LiveLook lookIn(const nlohmann::json& object) {
    LiveLook look{.sideBySide = object.value("side_by_side", std::vector<std::string>())};
    if (object.contains("colormap"))
        look.colourMap = knownColourMap(object.at("colormap").get<std::string>());
    if (!object.contains("range")) return look;
    const auto ends = object.at("range").get<std::vector<double>>();
    if (ends.size() != 2 || ends[1] <= ends[0] || !std::isnormal(ends[1] - ends[0]))
        throw BadData("a range should be two finite numbers, the lower one first.");
    look.range = {ends[0], ends[1]};
    return look;
}

void fromHexadecimal(const std::string& digits, WritableBytes out) {
    const QByteArray bytes = QByteArray::fromHex(QByteArray::fromStdString(digits));
    if (bytes.size() != std::ssize(out))
        throw BadData(fmt::format("a handle should have {} bytes, and not {}.", out.size(), bytes.size()));
    std::memcpy(out.data(), bytes.data(), out.size());
}

}  // namespace

Envelope Envelope::readFrom(const Connection& connection) {
    Preamble preamble;
    const bool isLocal = connection.readWithProof(std::as_writable_bytes(std::span(&preamble, 1)));
    if (preamble.magic != linkMagic) throw BadData("this is not a message of Texelscope's live link.");
    if (preamble.version != linkVersion)
        throw BadData(fmt::format(
            "the message is of version {}, and this window speaks version {}. Update the older side.",
            preamble.version, linkVersion));
    if (preamble.headerBytes > longestLinkHeader || preamble.payloadBytes > maxImageBytes)
        throw BadData("the message is too long. The limits are 1 MiB of header and 64 TiB of payload.");
    Envelope envelope{static_cast<MessageKind>(std::min<int>(preamble.kind, 255)),
                      std::string(preamble.headerBytes, '\0'),
                      static_cast<std::int64_t>(preamble.payloadBytes), isLocal};
    connection.read(std::as_writable_bytes(std::span(envelope.header)));
    return envelope;
}

void Envelope::writeTo(const Connection& connection) const {
    const Preamble preamble{.kind = static_cast<std::uint16_t>(kind),
                            .headerBytes = header.size(),
                            .payloadBytes = static_cast<std::uint64_t>(payloadBytes)};
    const Bytes first = std::as_bytes(std::span(&preamble, 1));
    if (isLocal)
        connection.writeWithProof(first);
    else
        connection.write(first);
    connection.write(std::as_bytes(std::span(header)));
}

LiveArray parseLiveArray(const std::string& header) {
    return fromHeader(header, [](const nlohmann::json& object) {
        LiveArray incoming{.name = liveNameOf(object),
                           .type = ElementType(object.at("type").get<std::string>()),
                           .shape = integersOf(object.at("shape")),
                           .axes = object.value("axes", ""),
                           .guessesChannelsFirst = object.value("channels_first", false),
                           .spacing = object.value("spacing", std::vector<double>()),
                           .appends = object.value("append", false),
                           .over = object.value("over", "")};
        if (object.contains("at")) incoming.at = integersOf(object.at("at"));
        if (object.contains("labels")) incoming.isLabels = object.at("labels").get<bool>();
        if (object.contains("geometry")) incoming.geometry = geometryIn(object.at("geometry"));
        incoming.channelNames = object.value("channel_names", std::vector<std::string>());
        incoming.look = lookIn(object);
        if (const auto device = object.find("device"); device != object.end()) {
            incoming.onDevice = {{}, integerOf(device->at("offset")), integersOf(device->at("strides"))};
            fromHexadecimal(device->at("handle"), incoming.onDevice->handle.memory);
            fromHexadecimal(device->at("gpu"), incoming.onDevice->handle.gpu);
        }
        return incoming;
    });
}

std::string parseFetch(const std::string& header) {
    return fromHeader(header, liveNameOf);
}

OpeningRequest parseOpening(const std::string& header) {
    return fromHeader(header, [](const nlohmann::json& object) {
        OpeningRequest request{object.at("desktop")};
        for (const std::string& path : object.at("paths").get<std::vector<std::string>>())
            request.paths.emplace_back(
                QByteArray::fromPercentEncoding(QByteArray::fromStdString(path)).toStdString());
        if (std::ranges::count(request.paths, std::filesystem::path()) > 0) throw BadData("a path is empty.");
        return request;
    });
}

bool handOver(const std::filesystem::path& socket, const std::vector<std::filesystem::path>& paths) {
    const std::optional<Connection> connection = Connection::to(socket);
    nlohmann::json encoded = nlohmann::json::array();
    for (const std::filesystem::path& path : paths)
        encoded.push_back(
            QByteArray::fromStdString(absolutePlace(path)).toPercentEncoding("/:").toStdString());
    MessageKind answer = MessageKind::Refused;
    failureOf([&] {
        Envelope{.kind = MessageKind::Open,
                 .header = nlohmann::json{{"desktop", desktopOfProcess()}, {"paths", encoded}}.dump(),
                 .isLocal = true}
            .writeTo(connection.value());
        answer = Envelope::readFrom(connection.value()).kind;
    });
    return answer == MessageKind::Done;
}

}  // namespace texelscope
