#include "tests/support/Seeds.h"

#include "core/io/Open.h"
#include "core/io/Save.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Textures.h"

#include <QRegularExpression>

#include <ranges>

namespace texelscope::test {
namespace {

/// The marker that starts each file in a folder's bytes. A line with the file's name follows the marker.
constexpr std::string_view nextMember = "\n>>>>";

void writeOwnSeeds(const std::filesystem::path& folder) {
    const std::array layouts{
        Layout{{{5, 6, 3}, 1, ScalarType::Int16}}, Layout{{{5, 3, 2}, 3, ScalarType::Float32}, 2},
        Layout{{{7, 5, 1}, 3, ScalarType::UInt8}}, Layout{{{4, 4, 1}, 4, ScalarType::Float16}, 1, 1, 6, 3}};
    for (int index = 0; const Layout& layout : layouts) {
        Dataset dataset = noiseTexture(layout, {0, 99});
        dataset.geometry = {.spacing = {0.5, 1, 2}, .unit = "mm"};
        dataset.geometry.spacingAssumed = false;
        dataset.geometry.oriented = index++ == 0;
        for (const Format& format : formats())
            for (const std::string_view extension :
                 canHold(format, dataset, {}) ? format.writer->extensions : std::vector<std::string_view>())
                if (extension != "mhd" && !extension.starts_with("tif"))
                    save(dataset, folder / fmt::format("own{}.{}", index, extension), {});
    }
}

}  // namespace

Specimen Specimen::of(const std::filesystem::path& path) {
    if (!is_directory(path)) return {formatOf(std::make_shared<const File>(path)), readFile(path)};
    Specimen folder{&*std::ranges::find(formats(), "Zarr", &Format::name)};
    std::map<std::string, std::string> members;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path))
        if (entry.is_regular_file()) members[entry.path().lexically_relative(path)] = readFile(entry.path());
    for (const auto& [name, content] : members)
        folder.bytes += fmt::format("{}{}\n{}", nextMember, name, content);
    return folder;
}

std::filesystem::path Specimen::writeInto(const std::filesystem::path& folder) const {
    remove_all(folder);
    create_directories(folder);
    std::filesystem::path path = folder / fmt::format("specimen.{}", format->extensions.front());
    if (!format->writer || !format->writer->isOwnFolder) {
        writeFile(path, bytes);
        return path;
    }
    static const QRegularExpression plainName(R"(\A(\w{1,20}/){0,8}\.?\w[\w.]{0,30}\z)");
    for (std::size_t start = bytes.find(nextMember); start != std::string::npos;) {
        const std::size_t begin = start + nextMember.size();
        start = bytes.find(nextMember, begin);
        const std::string member = bytes.substr(begin, start - begin);
        const std::string name = member.substr(0, member.find('\n'));
        if (name == member || !plainName.match(QString::fromLatin1(name)).hasMatch()) continue;
        std::error_code ignored;
        create_directories((path / name).parent_path(), ignored);
        writeFile(path / name, member.substr(name.size() + 1));
    }
    return path;
}

std::optional<Specimen> Specimen::cutAt(std::size_t offset) const {
    if (!bytes.starts_with(nextMember)) return Specimen{format, bytes.substr(0, offset)};
    if (offset <= bytes.find('\n', bytes.rfind(nextMember, offset) + 1)) return std::nullopt;
    return Specimen{format, bytes.substr(0, offset) +
                                bytes.substr(std::min(bytes.find(nextMember, offset), bytes.size()))};
}

std::map<std::string, Specimen> makeSeeds(const std::filesystem::path& folder) {
    create_directories(folder);
    writeOwnSeeds(folder);

    for (const char* const script : {"seeds.py", "basis.py", "czi.py"})
        python(QString("import os; os.chdir('%1')\n").arg(folder.c_str()) + resourceText(script));
    std::map<std::string, Specimen> seeds;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        seeds[entry.path().filename()] = Specimen::of(entry.path());
    return seeds;
}

void readCorners(const std::filesystem::path& path) {
    const Contents contents = openPath(path);
    for (const Dataset& dataset : contents.datasets | std::views::take(4)) {
        const Layout& layout = dataset.layout;
        for (const Subresource& image :
             {Subresource(), {layout.frames - 1, layout.layers - 1, layout.faces - 1, layout.levels - 1}}) {
            const ImageShape shape = layout.imageAt(image.level);
            const Region first = shape.region().intersected(Region::whole({16, 12, 4}));
            std::vector<std::byte> texels(first.texels() * shape.texelBytes());
            dataset.source->read(image, first, texels);
            dataset.source->read(image, first.shifted(shape.size - first.end), texels);
            dataset.valuesAt(image, {});
        }
        dataset.worldPositionOf(layout.image.size - Index3{1, 1, 1});
    }
}

}  // namespace texelscope::test
