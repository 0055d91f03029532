#include "core/data/RenderPass.h"
#include "core/base/Pattern.h"
#include "core/base/Text.h"
#include "core/data/ChannelGroups.h"

namespace texelscope {
namespace {

/// Judges a name as Blender, Arnold, V-Ray, RenderMan, Nuke and Mitsuba write it.
RenderPass::Kind kindOfPass(const std::string& name, bool isOneChannel) {
    using Kind = RenderPass::Kind;
    static const Pattern hashes(R"((?i)crypto\w*\d\d\.)");
    static const Pattern ids(
        R"((?i:index|(^|[^a-z]|obj|object|mat|material|instance|prim|mesh|shape)ids?($|[^a-z]))|[a-z]I[dD]\b)");
    static const Pattern normals(R"((?i)normal(?!i[sz])|(^|\.)(n|n[gnsw])\.)");
    static const Pattern motion(R"((?i)motion|velocity|vector|flow|(^|\.)(forward|backward|mv)\.)");
    static const Pattern depth(R"((?i)depth|distance|(^|\.)z(back)?$)");
    static const Pattern places(R"((?i)position|(^|\.)(p|pref|pw|uv|st)\.)");
    static const Pattern light(R"((?i)(^|\.)(rgba?|rga?|ya?|[rgba]|red|green|blue|alpha)$)");
    const auto has = [&](const Pattern& pattern) { return !pattern.matchesIn(name).empty(); };
    if (has(hashes)) return Kind::Ids;
    if (has(ids)) return isOneChannel ? Kind::Ids : Kind::Other;
    if (has(normals)) return Kind::Normals;
    if (has(motion)) return Kind::Motion;
    if (has(depth)) return Kind::Depth;
    return has(light) && !has(places) ? Kind::Light : Kind::Other;
}

}  // namespace

RenderPass renderPassOf(const Dataset& dataset, int channel) {
    if (!isRender(dataset)) return {.channels = {channel}};
    RenderPass pass{.name = dataset.channelNames.at(channel), .channels = {channel}};
    for (const ChannelGroup& group : channelGroups(dataset))
        if (std::ranges::count(group.colour, channel) > 0)
            std::tie(pass.name, pass.channels) = std::tie(group.name, group.colour);
    // A part of a file has a name of its own, which may say more than its channels' do.
    const bool isPart = lowercased(dataset.name).find(".exr") == std::string::npos &&
                        (!dataset.provenance->header.empty() || dataset.layout.frames > 1);
    pass.kind = kindOfPass(isPart && pass.name.find('.') == std::string::npos ? dataset.name + '.' + pass.name
                                                                              : pass.name,
                           pass.channels.size() == 1);
    if (pass.kind == RenderPass::Kind::Light) pass.name.clear();
    return pass;
}

}  // namespace texelscope
