#include "core/io/audit/Audit.h"
#include "core/base/Text.h"
#include "core/io/audit/TextureSurvey.h"
#include "core/io/textures/TextureWriting.h"
#include <fmt/core.h>

namespace texelscope {

namespace {

std::optional<Finding> findMissingMips(const Dataset& dataset) {
    const Layout& layout = dataset.layout;
    // A picture's format has no mips, and a chain may end at the size of a block.
    if (dataset.encoding.name.empty() || dataset.provenance->format == "ASTC") return std::nullopt;
    const auto longest = [](const Index3& size) { return std::max({size.x, size.y, size.z}); };
    const std::int64_t block =
        longest(blockFormatOf(dataset.encoding).value_or(TexelFormat{.blockSize = {4, 4, 1}}).blockSize);
    if (longest(layout.imageAt(layout.levels - 1).size) < 2 * block) return std::nullopt;
    return Finding{Finding::Kind::MissingMips,
                   layout.levels == 1
                       ? "It has no mips."
                       : fmt::format("It has {} of {} mip levels.", layout.levels, layout.fullMipCount())};
}

TextureAudit auditOfHeader(const Dataset& dataset) {
    const ImageShape& image = dataset.layout.image;
    TextureAudit audit{.texelFormat = dataset.encoding.name,
                       .layout = dataset.layout,
                       .bytes = gpuBytesOf(dataset),
                       .srgb = dataset.encoding.srgb,
                       .warnings = dataset.warnings};
    if (audit.texelFormat.empty())
        audit.texelFormat =
            image.channels > 4
                ? fmt::format("{} × {}", image.channels, nameOf(image.type))
                : plainFormatName(dataset, std::string_view("RGBA").substr(0, image.channels), audit.srgb);
    if (const std::optional<Finding> mips = findMissingMips(dataset)) audit.findings.push_back(*mips);
    return audit;
}

AlphaUse alphaUseOf(const Dataset& dataset, const TextureSurvey& survey) {
    if (!survey.channels.alpha) return AlphaUse::None;
    if (survey.ranges[*survey.channels.alpha].low < survey.opaque)
        return survey.hasBlendedAlpha ? AlphaUse::Blended : AlphaUse::Binary;
    // Some block formats always decode to RGBA, and their opaque block spends all its bits on colour.
    const bool isFree =
        std::ranges::any_of(std::array{"BC1", "BC7", "ASTC", "UASTC", "ETC2_R8G8B8A1"},
                            [&](const char* prefix) { return dataset.encoding.name.starts_with(prefix); });
    return isFree ? AlphaUse::None : AlphaUse::Unused;
}

void judgeNormals(const TextureSurvey& survey, TextureAudit& audit) {
    constexpr double tolerance = 0.05;
    if (!survey.holdsNormals()) return;
    // DXT5nm keeps x in alpha, and leaves red at 1.
    const bool isSwizzled =
        survey.ranges[survey.channels.colour[0]].low > 0.95 && audit.alpha == AlphaUse::Blended;
    if (const double error = survey.normals().lengthErrors / survey.normals().count;
        error > tolerance && !isSwizzled)
        audit.findings.push_back(
            {Finding::Kind::NormalsNotUnit,
             fmt::format("Its normals are {:.0f}% off unit length, on average.", 100 * error)});
    if (audit.srgb)
        audit.findings.push_back({Finding::Kind::NormalsAsSrgb, "It holds normals, but is marked as sRGB."});
}

}  // namespace

TextureAudit TextureAudit::ofHeader(const std::filesystem::path& path) {
    const Contents contents = openPath(path);
    return auditOfHeader(contents.datasets[contents.preferred()]);
}

TextureAudit TextureAudit::ofTexels(const std::filesystem::path& path, const Task& task) {
    const Contents contents = openPath(path);
    const Dataset& dataset = contents.datasets[contents.preferred()];
    TextureAudit audit = auditOfHeader(dataset);
    const TextureSurvey survey(dataset, task);
    audit.digest = survey.digest;
    audit.alpha = alphaUseOf(dataset, survey);
    if (audit.alpha == AlphaUse::Unused)
        audit.findings.push_back(
            {Finding::Kind::UnusedAlpha, "Its alpha is unused, since every texel is opaque."});
    if (survey.nonFinite > 0)
        audit.findings.push_back({Finding::Kind::NotFinite,
                                  fmt::format("Values that are NaN or infinite: {}.", survey.nonFinite)});
    judgeNormals(survey, audit);
    // One block of one colour is what a flat texture should be.
    if (dataset.layout.image.size.product() > 16 &&
        std::ranges::all_of(survey.ranges, [](const ValueRange& range) { return range.low == range.high; }))
        audit.findings.push_back(
            {Finding::Kind::FlatColour, "It is one flat colour, which a single texel would hold."});
    return audit;
}

std::vector<std::size_t> DuplicateFinder::add(const TextureAudit& audit, std::size_t index) {
    std::vector<std::size_t>& alike = m_indices[audit.digest];
    alike.push_back(index);
    return alike.size() == 2 ? alike : std::vector{index};
}

std::optional<Finding>
DuplicateFinder::findingOf(const TextureAudit& audit, std::size_t index,
                           const std::function<std::string(std::size_t)>& nameOf) const {
    const auto alike = m_indices.find(audit.digest);
    if (alike == m_indices.end() || alike->second.size() < 2) return std::nullopt;
    return Finding{Finding::Kind::Duplicate,
                   fmt::format("It is a duplicate of {}.",
                               nameOf(alike->second[alike->second.front() == index ? 1 : 0]))};
}

}  // namespace texelscope
