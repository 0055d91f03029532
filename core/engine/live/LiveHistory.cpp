#include "core/engine/live/LiveHistory.h"

#include "core/data/VisitScalar.h"
#include "core/engine/analysis/Statistics.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

namespace texelscope {
namespace {

constexpr std::size_t mostSummaries = 100'000;
constexpr std::int64_t mostVersions = 200;

/// The memory of a version. Each of its arrays takes some, however small it is.
std::int64_t bytesOfVersion(const Layout& layout) {
    constexpr std::int64_t leastArrayBytes = 256 << 10;
    return layout.frames * layout.layers *
           std::max(layout.image.bytes(),
                    divideRoundingUp<std::int64_t>(layout.image.channels, 4) * leastArrayBytes);
}

template <class T>
UpdateSummary summaryOfRun(const std::byte* scalars, const tbb::blocked_range<std::int64_t>& run) {
    UpdateSummary summary{HUGE_VAL, -HUGE_VAL};
    for (std::int64_t index = run.begin(); index < run.end(); ++index) {
        const auto value = static_cast<double>(loadScalar<T>(scalars, index));
        summary.nan += std::isnan(value) ? 1 : 0;
        if (!std::isfinite(value)) continue;
        summary.minimum = std::min(summary.minimum, value);
        summary.maximum = std::max(summary.maximum, value);
        summary.sum += value;
        ++summary.finite;
    }
    return summary.finite > 0 ? summary : UpdateSummary{.nan = summary.nan};
}

UpdateSummary summaryOfBoth(UpdateSummary one, const UpdateSummary& other) {
    one.add(other);
    return one;
}

}  // namespace

UpdateSummary UpdateSummary::of(ScalarType type, Bytes scalars) {
    const auto ofRun = visitScalar(type, []<class T>() { return &summaryOfRun<T>; });
    return tbb::parallel_reduce(
        tbb::blocked_range<std::int64_t>(0, std::ssize(scalars) / bytesOf(type), 1 << 16), UpdateSummary(),
        [&](const tbb::blocked_range<std::int64_t>& run, const UpdateSummary& earlier) {
            return summaryOfBoth(earlier, ofRun(scalars.data(), run));
        },
        summaryOfBoth);
}

UpdateSummary UpdateSummary::of(DeviceContext& context, const ImageRequest& image) {
    UpdateSummary summary;
    for (int channel = 0; channel < image.shape().channels; ++channel) {
        const ChannelStatistics found = statistics(context, image, channel, {});
        summary.add({toDouble(found.minimum), toDouble(found.maximum),
                     found.finite > 0 ? found.mean * static_cast<double>(found.finite) : 0, found.finite,
                     found.nan});
    }
    return summary;
}

void UpdateSummary::add(const UpdateSummary& other) {
    minimum = std::fmin(minimum, other.minimum);
    maximum = std::fmax(maximum, other.maximum);
    sum += other.sum;
    finite += other.finite;
    nan += other.nan;
}

std::shared_ptr<const Dataset> LiveHistory::makeRoom(const Layout& layout, std::int64_t allowance,
                                                     std::int64_t largest) {
    const std::int64_t bytes = bytesOfVersion(layout);
    const bool keepsAny = bytes <= largest;
    const auto isPinned = [&](std::int64_t update) {
        return update == m_held || (keepsAny && (update == m_firstNan || update + 1 == m_firstNan));
    };
    std::shared_ptr<const Dataset> dropped;
    std::int64_t kept = 0;
    for (auto version = m_versions.end(); version != m_versions.begin();) {
        if (isPinned((--version)->first)) continue;
        allowance -= bytesOfVersion(version->second.dataset->layout);
        ++kept;
        if (keepsAny && (kept == 1 || (allowance >= 0 && kept < mostVersions))) continue;
        dropped = version->second.dataset;
        version = m_versions.erase(version);
    }
    return dropped;
}

void LiveHistory::add(const UpdateSummary& summary, std::shared_ptr<const Dataset> version,
                      bool replacesAll) {
    if (!replacesAll) m_versions.erase(m_count - 1);
    m_versions[m_count++] = {std::move(version)};
    m_summaries.emplace_back();
    if (m_summaries.size() > mostSummaries) m_summaries.pop_front();
    summariseLatest(summary);
}

void LiveHistory::summariseLatest(const UpdateSummary& summary) {
    if (!m_versions.contains(m_count - 1)) return;
    m_versions[m_count - 1].summary = m_summaries.back() = summary;
    if (summary.nan > 0 && !m_firstNan) m_firstNan = m_count - 1;
}

std::shared_ptr<const Dataset> LiveHistory::hold(std::optional<std::int64_t> update) {
    const auto version = update ? m_versions.find(*update) : m_versions.end();
    m_held = version != m_versions.end() ? update : std::nullopt;
    return m_held ? version->second.dataset : nullptr;
}

LiveHistory::Overview LiveHistory::overview(std::size_t mostStretches) const {
    Overview overview{.count = m_count,
                      .first = m_count - std::ssize(m_summaries),
                      .stretches = std::vector<UpdateSummary>(std::min(mostStretches, m_summaries.size())),
                      .firstNan = m_firstNan,
                      .held = m_held};
    for (std::size_t index = 0; const UpdateSummary& summary : m_summaries) {
        UpdateSummary& stretch = overview.stretches[index++ * overview.stretches.size() / m_summaries.size()];
        // A stretch has the NaNs of its worst update.
        const std::int64_t nan = std::max(stretch.nan, summary.nan);
        stretch.add(summary);
        stretch.nan = nan;
    }
    for (const auto& [update, version] : m_versions) {
        overview.kept.push_back(update);
        if (update <= m_held.value_or(update)) overview.shown = version.summary;
    }
    return overview;
}

}  // namespace texelscope
