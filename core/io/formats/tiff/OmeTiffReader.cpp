#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>
#include <set>

#include "core/base/Text.h"
#include "core/data/geometry/Units.h"
#include "core/io/arrays/Variables.h"
#include "core/io/formats/tiff/OmeTiff.h"

namespace texelscope {
namespace {

/// Removes the namespace prefix that some writers give every element.
void dropPrefixes(pugi::xml_document& document) {
    for (const pugi::xpath_node& found : document.select_nodes("//*[contains(name(), ':')]")) {
        const std::string name = found.node().name();
        found.node().set_name(name.substr(name.find(':') + 1).c_str());
    }
}

/// The pages of this file, and of the others that share its description.
class OmeFiles {
public:
    OmeFiles(const std::vector<TiffPage>& own, std::string ownId) : m_own(&own), m_ownId(std::move(ownId)) {}

    /// A description that puts all of its planes in one file is of that file, even if it has been renamed
    /// since.
    void recogniseOwnFile(const pugi::xml_node& root) {
        std::set<std::string> ids;
        for (const pugi::xpath_node& data : root.select_nodes("Image/Pixels/TiffData"))
            ids.emplace(data.node().child_value("UUID"));
        if (m_ownId.empty() && ids.size() == 1) m_ownId = *ids.begin();
    }

    const std::vector<TiffPage>& pagesFor(const pugi::xml_node& id) {
        const std::string name = id.attribute("FileName").value();
        const File& file = *m_own->front().file;
        if (name.empty() || m_ownId == id.child_value() || file.path().filename() == name) return *m_own;
        if (!m_others.contains(name)) m_others[name] = pagesOf(TiffHandle(openDataFile(file, name)));
        return m_others[name];
    }

private:
    const std::vector<TiffPage>* m_own;
    std::string m_ownId;
    std::map<std::string, std::vector<TiffPage>> m_others;
};

PageStack stackOfPixels(const pugi::xml_node& pixels, OmeFiles& files, std::int64_t& nextPage) {
    const std::string order = pixels.attribute("DimensionOrder").as_string("XYZCT");
    if (!std::ranges::is_permutation(order, std::string_view("XYZCT")) || !order.starts_with("XY"))
        throw BadData(fmt::format("its dimension order, \"{}\", is not one of OME's.", order));
    const std::int64_t samples =
        std::max(pixels.child("Channel").attribute("SamplesPerPixel").as_llong(1), 1LL);
    PageStack stack;
    for (std::size_t axis = 4; axis >= 2; --axis) {
        stack.letters += lowercased(order.substr(axis, 1));
        const std::int64_t size = pixels.attribute((std::string("Size") + order[axis]).c_str()).as_llong(1);
        stack.shape.push_back(std::max<std::int64_t>(order[axis] == 'C' ? size / samples : size, 1));
    }
    const std::int64_t planes = productOf(stack.shape);
    std::map<std::int64_t, TiffPage> found;
    for (const pugi::xml_node& data : pixels.children("TiffData")) {
        const std::vector<TiffPage>& pages = files.pagesFor(data.child("UUID"));
        std::int64_t plane = 0;
        for (std::size_t axis = 0; axis < 3; ++axis)
            plane = (plane * stack.shape[axis]) +
                    std::clamp<std::int64_t>(
                        data.attribute((std::string("First") + order[4 - axis]).c_str()).as_llong(), 0,
                        stack.shape[axis] - 1);
        const std::int64_t first = data.attribute("IFD").as_uint();
        const std::int64_t count =
            data.attribute("PlaneCount").as_uint(data.attribute("IFD").empty() ? pages.size() : 1);
        for (std::int64_t page = first; page < std::min(first + count, std::ssize(pages)) && plane < planes;
             ++page)
            found[plane++] = pages[page];
    }
    if (const std::vector<TiffPage>& own = files.pagesFor({}); pixels.child("TiffData").empty())
        while (std::ssize(found) < planes && nextPage < std::ssize(own))
            found.emplace(std::ssize(found), own[nextPage++]);
    if (std::ssize(found) < planes)
        throw Damaged(
            fmt::format("the file is truncated: it holds {} of its {} planes. Copy or export it again.",
                        found.size(), planes));
    for (const auto& [plane, page] : found) stack.pages.push_back(page);
    return stack;
}

std::optional<double> omeNumber(const pugi::xml_node& node, const std::string& name) {
    return toNumber<double>(trimmed(node.attribute(name.c_str()).value()));
}

/// The plane that is first along the other axes, for each index along one of "TheZ" and "TheT". Returns none
/// unless each is listed with `attribute`.
std::vector<pugi::xml_node> planesAlong(const pugi::xml_node& pixels, std::string_view axis,
                                        std::int64_t count, const std::string& attribute) {
    std::map<std::int64_t, pugi::xml_node> found;
    for (const pugi::xml_node& plane : pixels.children("Plane")) {
        const auto isFirst = [&](const char* other) {
            return other == axis || plane.attribute(other).as_llong() == 0;
        };
        if (std::ranges::all_of(std::array{"TheZ", "TheC", "TheT"}, isFirst) && omeNumber(plane, attribute))
            found.emplace(plane.attribute(std::string(axis).c_str()).as_llong(), plane);
    }
    std::vector<pugi::xml_node> planes;
    while (std::ssize(planes) < count && found.contains(std::ssize(planes)))
        planes.push_back(found[std::ssize(planes)]);
    return std::ssize(planes) == count ? planes : std::vector<pugi::xml_node>();
}

void applyOmeGeometry(Dataset& dataset, const pugi::xml_node& pixels) {
    Geometry& geometry = dataset.geometry;
    const std::vector<pugi::xml_node> first = planesAlong(pixels, "TheZ", 1, "TheZ");
    const pugi::xml_node corner = first.empty() ? pixels.child("Plane") : first.front();
    bool hasSliceStep = false;
    for (int axis = 0; axis < 3; ++axis) {
        const std::string size = std::string("PhysicalSize") + "XYZ"[axis];
        const std::string position = std::string("Position") + "XYZ"[axis];
        const std::string unit = pixels.attribute((size + "Unit").c_str()).as_string("µm");
        const double step = omeNumber(pixels, size).value_or(0);
        if (step == 0) continue;
        if (geometry.spacingAssumed) geometry.unit = unit == "reference frame" ? "" : unitSymbol(unit);
        geometry.setSpacing(axis, step * lengthRatio(unit, geometry.unit));
        geometry.origin[axis] =
            omeNumber(corner, position).value_or(0) *
            lengthRatio(corner.attribute((position + "Unit").c_str()).value(), geometry.unit);
        hasSliceStep = axis == 2;
    }
    if (!hasSliceStep) markSliceStepAssumed(dataset);
}

/// Sets the frames' times. The recorded times of planes take precedence over the planned step.
void applyOmeTimes(Dataset& dataset, const pugi::xml_node& pixels) {
    const std::int64_t frames = dataset.layout.frames;
    const std::vector<pugi::xml_node> planes = planesAlong(pixels, "TheT", frames, "DeltaT");
    std::vector<double> times;
    std::string unit = planes.empty() ? "" : planes.front().attribute("DeltaTUnit").as_string("s");
    const auto timeOf = [&](const pugi::xml_node& plane) {
        return omeNumber(plane, "DeltaT").value_or(0) *
               unitRatio(plane.attribute("DeltaTUnit").as_string("s"), unit).value_or(1);
    };
    std::ranges::transform(planes, std::back_inserter(times), timeOf);
    if (std::ranges::adjacent_find(times, std::greater_equal()) != times.end()) times.clear();
    if (const double step = omeNumber(pixels, "TimeIncrement").value_or(0);
        times.empty() && step > 0 && frames > 1) {
        unit = pixels.attribute("TimeIncrementUnit").as_string("s");
        for (std::int64_t frame = 0; frame < frames; ++frame)
            times.push_back(timeOf(pixels.child("Plane")) + (step * static_cast<double>(frame)));
    }
    if (times.empty()) return;
    dataset.frameTimes = times;
    dataset.timeUnit = unit;
}

/// Applies Texelscope's own annotation of the values, for which OME has no attribute.
void applyValueAnnotation(Dataset& dataset, const pugi::xml_node& root) {
    const pugi::xml_node values =
        root.child("StructuredAnnotations")
            .find_child_by_attribute("MapAnnotation", "Namespace", omeValuesNamespace)
            .child("Value");
    dataset.valueUnit = values.find_child_by_attribute("M", "K", "value_unit").child_value();
    dataset.kind = kindOfWord(values.find_child_by_attribute("M", "K", "value_kind").child_value());
    if (dataset.kind != ValueKind::Quantity) dataset.channelDisplays.clear();
}

void applyOmeChannels(Dataset& dataset, const pugi::xml_node& pixels) {
    for (const pugi::xml_node& channel : pixels.children("Channel")) {
        if (dataset.isColour) break;
        dataset.channelNames.emplace_back(
            channel.attribute("Name").as_string(std::to_string(dataset.channelNames.size()).c_str()));
        const auto rgba = static_cast<std::uint32_t>(channel.attribute("Color").as_llong(-1));
        dataset.channelDisplays.push_back({rgba == ~0U ? std::nullopt : std::optional(rgba >> 8U)});
    }
    if (dataset.channelNames == std::vector<std::string>{"0"}) dataset.channelNames.clear();
    if (!dataset.isColour) dataset.channelDisplays.resize(dataset.layout.image.channels);
}

void describeXml(std::vector<MetadataEntry>& metadata, const std::string& path, const pugi::xml_node& node) {
    constexpr std::size_t mostEntries = 2000;
    if (metadata.size() > mostEntries || path.size() > 300) return;
    for (const pugi::xml_attribute& attribute : node.attributes())
        metadata.push_back({path + '/' + attribute.name(), attribute.value()});
    if (const std::string_view text = trimmed(node.child_value()); !text.empty())
        metadata.push_back({path, std::string(text.substr(0, 2000))});
    std::map<std::string, int> seen;
    for (const pugi::xml_node& child : node.children()) {
        const std::string name = child.name();
        if (name.empty() || name == "TiffData" || name == "Plane") continue;
        const bool repeats = seen.contains(name) || !child.next_sibling(name.c_str()).empty();
        describeXml(metadata,
                    repeats ? fmt::format("{}/{} {}", path, name, seen[name]++)
                            : fmt::format("{}/{}", path, name),
                    child);
    }
}

}  // namespace

std::vector<Dataset> omeImages(const std::string& xml, const std::vector<TiffPage>& pages,
                               const OpenOptions& options) {
    pugi::xml_document document;
    const auto parse = [&](const std::string& text) {
        if (!document.load_string(text.c_str()))
            throw Damaged("its OME-XML is truncated or damaged. Copy or export the file again.");
        dropPrefixes(document);
        return document.child("OME");
    };
    pugi::xml_node root = parse(xml);
    OmeFiles files(pages, root.attribute("UUID").value());
    files.recogniseOwnFile(root);
    if (const std::string companion = root.child("BinaryOnly").attribute("MetadataFile").value();
        !companion.empty()) {
        const SharedFile other = openDataFile(*pages.front().file, companion);
        root = parse(hasExtension(companion, "ome")
                         ? other->text(0, other->size())
                         : TiffHandle(other).field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""));
    }
    std::vector<Dataset> images;
    std::int64_t nextPage = 0;
    for (const pugi::xml_node& image : root.children("Image")) {
        Dataset& dataset = images.emplace_back(
            datasetOfStack(stackOfPixels(image.child("Pixels"), files, nextPage), true, true, options));
        applyOmeGeometry(dataset, image.child("Pixels"));
        applyOmeTimes(dataset, image.child("Pixels"));
        applyOmeChannels(dataset, image.child("Pixels"));
        applyValueAnnotation(dataset, root);
        dataset.name = image.attribute("Name").as_string(fmt::format("Image {}", images.size() - 1).c_str());
        describeXml(dataset.metadata, "Image", image);
        describeXml(dataset.metadata, "Instrument", root.child("Instrument"));
    }
    if (images.size() == 1) images.front().name.clear();
    return images;
}

}  // namespace texelscope
