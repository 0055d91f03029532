#include "core/engine/analysis/FittingRange.h"

#include "core/data/RenderPass.h"
#include "core/data/sources/ColourConversion.h"
#include "core/engine/analysis/Curve.h"
#include "core/engine/analysis/Statistics.h"
#include "core/engine/sampling/ExactTexels.h"
#include <set>

namespace texelscope {
namespace {

/// Gives a range some width, even if it holds one value or none.
FittingRange withWidth(const ValueRange& range) {
    if (range.width() > 0) return {range};
    const double only = std::isnan(range.low) ? 0 : range.low;
    return {only == 0 ? ValueRange{0, 1} : ValueRange{std::min(only, 0.0), std::max(only, 0.0)}};
}

/// A picture keeps the usual range if its values fill a good part of that.
ValueRange rangeOfUnscaledPicture(const ValueRange& own) {
    for (const double white : {1, 255})
        if (own.low >= 0 && own.high <= white && own.width() > white / 4) return {0, white};
    return own;
}

FittingRange extremesOf(DeviceContext& context, const StatisticsPass::Query& query, const Task& task) {
    ValueRange range{std::nan(""), std::nan("")};
    for (const ChannelStatistics& found : StatisticsPass(context, query).advance(context, task).statistics())
        range = {std::fmin(range.low, toDouble(found.minimum)),
                 std::fmax(range.high, toDouble(found.maximum))};
    return withWidth(range);
}

/// The extremes of all that is plotted of a series, however long that is.
FittingRange extremesOfCurves(DeviceContext& context, const ImageRequest& request, const Task& task) {
    ValueRange range{std::nan(""), std::nan("")};
    for (const Curve& curve : curvesOf(context, request, 0, request.shape().size.x, 1, task)) {
        const ValueRange& own = curve.stretches.front().values;
        range = {std::fmin(range.low, own.low), std::fmax(range.high, own.high)};
    }
    return withWidth(range);
}

/// The sampled region, or its middle plane if the rest has yet to be read.
Region promptRegion(DeviceContext& context, const ImageRequest& request) {
    Region region = sampledRegion(context, request);
    if (context.residency().isDelayed(request, region)) {
        region.begin.z = region.end.z / 2;
        region.end.z = region.begin.z + 1;
    }
    return region;
}

/// The gradients in texels at some texels, by central differences, as far as they are finite and not zero.
std::vector<Real3> slopesAt(DeviceContext& context, const ImageRequest& request, std::span<const Int3> texels,
                            const Task& task) {
    const Int3 size = request.shape().size.as<int>();
    std::vector<Real3> gradients(texels.size());
    for (int axis = 0; axis < 3; ++axis) {
        if (size[axis] == 1) continue;
        std::vector<Int3> ends;
        ends.reserve(2 * texels.size());
        for (Int3 texel : texels) {
            texel[axis] = std::max(texel[axis] - 1, 0);
            ends.push_back(texel);
            texel[axis] = std::min(texel[axis] + 2, size[axis] - 1);
            ends.push_back(texel);
        }
        const std::vector<Number> values = valuesAt(context, request, 0, ends, task);
        for (std::size_t first = 0; first < ends.size(); first += 2)
            gradients[first / 2][axis] = (toDouble(values[first + 1]) - toDouble(values[first])) /
                                         (ends[first + 1][axis] - ends[first][axis]);
    }
    std::erase_if(gradients, [](const Real3& gradient) { return !std::isnormal(lengthOf(gradient)); });
    return gradients;
}

/// Whether many of some gradients have one length at a spacing, although they point in different directions.
bool haveOneLength(std::vector<Real3> gradients, const Real3& spacing) {
    for (Real3& gradient : gradients) gradient = gradient / spacing;
    // The rim of a narrow band has shorter gradients, so the usual length is taken from above the median.
    std::ranges::sort(gradients, {}, [](const Real3& gradient) { return gradient.dot(gradient); });
    const double usual = lengthOf(gradients[gradients.size() * 3 / 4]);
    Real3 heading;
    double alike = 0;
    for (const Real3& gradient : gradients) {
        if (std::abs((lengthOf(gradient) / usual) - 1) > 0.03) continue;
        ++alike;
        heading = heading + normalised(gradient);
    }
    // A plain ramp has the same gradient everywhere.
    return alike > 0.4 * static_cast<double>(gradients.size()) && lengthOf(heading) < 0.98 * alike;
}

double percentileOf(std::span<const double> sorted, double fraction) {
    return sorted.empty() ? 0 : sorted[std::lround(fraction * static_cast<double>(sorted.size() - 1))];
}

/// The range of a render's depths, without the background. Renderers give that 0, or one distance far beyond
/// all else.
std::optional<ValueRange> rangeOfDepths(std::vector<double> depths) {
    std::erase(depths, 0);
    if (depths.empty()) return std::nullopt;
    if (const auto farthest = std::ranges::lower_bound(depths, depths.back());
        farthest != depths.begin() && depths.end() - farthest > 1)
        depths.erase(farthest, depths.end());
    // A filtered edge lies anywhere between an object and the background.
    depths.erase(std::ranges::upper_bound(depths, 100 * std::abs(percentileOf(depths, 0.5))), depths.end());
    const ValueRange range{percentileOf(depths, 0.005), percentileOf(depths, 0.995)};
    return range.width() > 0 ? range : ValueRange{std::min(range.low, 0.0), std::max(2 * range.high, 0.0)};
}

/// The first range of a render's pass that holds no light.
FittingRange rangeOfPass(DeviceContext& context, const ImageRequest& request, const RenderPass& pass,
                         const Task& task) {
    const std::vector<double> values = typicalValues(context, request, pass.channels, task);
    // Normals without a negative component have been brought to between 0 and 1.
    if (pass.kind == RenderPass::Kind::Normals) return {{percentileOf(values, 0) < 0 ? -1.0 : 0.0, 1}};
    if (const std::optional<ValueRange> depths =
            pass.kind == RenderPass::Kind::Depth ? rangeOfDepths(values) : std::nullopt)
        return {.range = *depths, .leavesOutZero = percentileOf(values, 0) == 0 && depths->low > 0};
    const FittingRange robust = robustRange(context, request, pass.channels, task);
    const double reach = std::max(-robust.range.low, robust.range.high);
    return pass.kind == RenderPass::Kind::Motion ? FittingRange{{-reach, reach}, true} : robust;
}

}  // namespace

Region sampledRegion(DeviceContext& context, const ImageRequest& request) {
    const Index3 size = request.shape().size;
    if (context.budget().fits(request)) return Region::whole(size);
    const std::int64_t side = request.node->isSource() && !isRemote(request.described()) ? 2048 : 512;
    const Index3 part = Region::whole(size).intersected(Region::whole({side, side, 1})).size();
    return Region::whole(part).shifted((size / 2) - (part / 2));
}

std::vector<Int3> spreadTexels(const Region& region) {
    const Index3 size = region.size();
    constexpr std::int64_t most = 1 << 15;
    constexpr Real3 strides{0.8191725134, 0.6710436067, 0.5497004779};  // Powers of 1 / g, where g⁴ = g + 1.
    std::vector<Int3> texels;
    for (std::int64_t index = 0; index < std::min(size.product(), most); ++index) {
        Index3 texel{index % size.x, index / size.x % size.y, index / (size.x * size.y)};
        for (int axis = 0; axis < 3 && size.product() > most; ++axis)
            texel[axis] = static_cast<std::int64_t>(
                std::fmod(strides[axis] * static_cast<double>(index), 1.0) * static_cast<double>(size[axis]));
        texels.push_back((region.begin + texel).as<int>());
    }
    return texels;
}

FittingRange fullRange(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                       const Task& task) {
    return extremesOf(context, {request, {channels.begin(), channels.end()}}, task);
}

FittingRange sampledRange(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                          const Task& task) {
    return extremesOf(
        context, {request, {channels.begin(), channels.end()}, Area{sampledRegion(context, request)}}, task);
}

ValueRange colourRange(ScalarType type) {
    return {0, whiteOf(type)};
}

std::vector<double> typicalValues(DeviceContext& context, const ImageRequest& request,
                                  std::span<const int> channels, const Task& task) {
    const std::vector<Int3> texels = spreadTexels(promptRegion(context, request));
    std::vector<double> values;
    for (const int channel : channels)
        for (const Number& number : valuesAt(context, request, channel, texels, task))
            if (std::isfinite(toDouble(number))) values.push_back(toDouble(number));
    std::ranges::sort(values);
    return values;
}

bool holdsLabels(DeviceContext& context, const ImageRequest& request, int channel, const Task& task) {
    Region region = promptRegion(context, request);
    const int step = region.size().x > 1 ? 1 : 0;
    region.end.x -= step;
    std::vector<Int3> texels = spreadTexels(region);
    const std::vector<Number> own = valuesAt(context, request, channel, texels, task);
    for (Int3& texel : texels) texel.x += step;
    const std::vector<Number> beside = valuesAt(context, request, channel, texels, task);
    int balance = 0;
    std::set<double> distinct;
    int edges = 0;
    int gentleEdges = 0;
    for (std::size_t index = 0; index < own.size(); ++index) {
        const double value = toDouble(own[index]);
        if (value < 0 || value != std::floor(value)) return false;
        if (value != 0) balance += own[index] == beside[index] ? 1 : -1;
        distinct.insert(value);
        const double jump = std::abs(value - toDouble(beside[index]));
        edges += jump > 0 ? 1 : 0;
        gentleEdges += jump > 0 && jump <= 2 ? 1 : 0;
    }
    // A smooth quantity in few bits has flat runs too, but it passes through many values in small steps.
    const bool isSmooth = distinct.size() > 16 && 3 * gentleEdges > 2 * edges;
    return balance >= 0 && !isSmooth;
}

bool holdsSignedDistance(DeviceContext& context, const ImageRequest& request, const Task& task) {
    if (request.shape().channels > 1 || !isFloat(request.described().valueType())) return false;
    if (request.node->isSource() && request.described().isSignedDistance) return true;
    const std::vector<double> values = typicalValues(context, request, std::array{0}, task);
    if (values.empty() || values.front() >= 0 || values.back() <= 0) return false;
    // A few texels settle most images, but miss a narrow band.
    constexpr std::size_t few = 1024;
    constexpr std::size_t enough = 100;
    const std::vector<Int3> texels = spreadTexels(promptRegion(context, request));
    std::vector<Int3> some;
    for (std::size_t index = 0; index < texels.size(); index += (texels.size() / few) | 1U)
        some.push_back(texels[index]);
    std::vector<Real3> gradients = slopesAt(context, request, some, task);
    if (gradients.size() < 3 * enough) gradients = slopesAt(context, request, texels, task);
    if (gradients.size() < enough) return false;

    // Distances may be in world units or in texels.
    return haveOneLength(gradients, request.described().geometry.spacing) ||
           haveOneLength(gradients, {1, 1, 1});
}

FittingRange robustRange(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                         const Task& task) {
    const std::vector<double> values = typicalValues(context, request, channels, task);
    const auto percentile = [&](double fraction) { return percentileOf(values, fraction); };

    const ValueRange range{percentile(0.005), percentile(0.995)};
    // A sparse mask is nearly all one value.
    if (range.width() <= 0) return sampledRange(context, request, channels, task);
    // A CT scan is signed too, but it has a patient's orientation or whole numbers, and zero is not its
    // middle.
    const double reach = std::max(-range.low, range.high);
    const bool balanced =
        std::min(-range.low, range.high) > reach / 4 && std::abs(percentile(0.5)) < reach / 3;
    const bool isField =
        (isFloat(request.node->source()->layout.image.type) && !request.node->source()->geometry.oriented) ||
        request.node->isDerived();
    return balanced && isField ? FittingRange{{-reach, reach}, true} : FittingRange{range};
}

FittingRange positiveRange(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                           const Task& task) {
    const std::vector<double> values = typicalValues(context, request, channels, task);
    const std::span<const double> positive(std::ranges::upper_bound(values, 0), values.end());
    const double high = sampledRange(context, request, channels, task).range.high;
    if (high <= 0) throw Error("A logarithmic range needs values above 0, and this image has none.");
    const double low = std::max(percentileOf(positive, 0.005), high * 1e-12);
    return {{low < high ? low : high / 10, high}};
}

FittingRange firstRange(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                        const Task& task) {
    const Dataset& dataset = request.node->isDerived() ? request.described() : *request.node->source();
    for (const auto& window : {channels.front() < std::ssize(dataset.channelDisplays)
                                   ? dataset.channelDisplays[channels.front()].window
                                   : std::nullopt,
                               dataset.window})
        if (window && window->width() > 0) return {*window};
    if (const RenderPass pass = renderPassOf(request.described(), channels.front());
        pass.kind != RenderPass::Kind::Light && !request.node->isDerived())
        return rangeOfPass(context, request, pass, task);
    if (!dataset.encoding.name.empty() && dataset.isColour && !request.node->isDerived()) {
        const ScalarType type = dataset.layout.image.type;
        if (traitsOf(type).kind == ScalarKind::Signed)
            return {{-colourRange(type).high, colourRange(type).high}, true};
        // Every texture of floats could be signed, so its values decide.
        if (const ValueRange own =
                isFloat(type) ? robustRange(context, request, channels, task).range : ValueRange();
            own.low < -0.05 * own.high) {
            const double reach = std::max({1.0, -own.low, own.high});
            return {{-reach, reach}, true};
        }
    }
    if (dataset.isUnscaled && !request.node->isDerived())
        return {rangeOfUnscaledPicture(robustRange(context, request, channels, task).range)};
    // A curve would lose its peaks to the robust range.
    if (isSeries(dataset)) return extremesOfCurves(context, request, task);
    // Edges and the like have a picture's channels, but not its range.
    if (dataset.isColour && !request.node->isDerived()) return {colourRange(dataset.layout.image.type)};
    // A rare label counts as much as any other, and the range starts from the background's 0.
    if (dataset.kind != ValueKind::Quantity) {
        const ValueRange all =
            extremesOf(context,
                       {request, {channels.begin(), channels.end()}, Area{promptRegion(context, request)}},
                       task)
                .range;
        return {{std::min(all.low, 0.0), all.high}};
    }
    return robustRange(context, request, channels, task);
}

}  // namespace texelscope
