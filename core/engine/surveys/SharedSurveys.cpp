#include "core/engine/surveys/SharedSurveys.h"
#include "core/engine/DeviceContext.h"
#include "core/io/store/File.h"
#include "core/io/store/Output.h"
#include <fmt/format.h>
#include <numeric>

namespace texelscope {
namespace {

// A file of findings has the number of bytes and then the words of one list after another.

void saveFindings(const Findings& findings, const std::filesystem::path& path) {
    create_directories(path.parent_path());
    Output output(path);
    for (const std::vector<std::uint64_t>& list : findings) {
        output.writePlain(std::ssize(std::as_bytes(std::span(list))));
        output.write(std::as_bytes(std::span(list)));
    }
    output.commit();
}

Findings loadFindings(const std::filesystem::path& path) {
    if (std::error_code ignored; !exists(path, ignored))
        throw BadData("an earlier block has not been written. Those of one stage must all be written before "
                      "any of the next.");
    const File file(path);
    Findings findings;
    for (std::int64_t offset = 0; offset < file.size();) {
        const auto bytes = readHeader<std::int64_t>(file, offset);
        offset += sizeof bytes;
        file.require(offset, bytes, "the findings");
        file.read(offset,
                  std::as_writable_bytes(std::span(findings.emplace_back(bytes / sizeof(std::uint64_t)))));
        offset += bytes;
    }
    return findings;
}

}  // namespace

void SharedSurveys::addSurveysOf(const SharedNode& result) {
    for (const SharedNode& node : topologicalOrder(result)) {
        const auto isAdded = [&](const Group& group) {
            return group.node && group.node->key() == node->key();
        };
        if (!NodeSurvey::of({node}) || std::ranges::any_of(m_groups, isAdded)) continue;
        std::vector<std::shared_ptr<const Survey>> surveys;
        for (const Subresource& image : node->layout().subresources())
            surveys.push_back(NodeSurvey::of({node, image}));
        add(std::move(surveys), node->inputs().front()->layout().image.size);
        m_groups.back().node = node;
    }
}

void SharedSurveys::add(std::vector<std::shared_ptr<const Survey>> surveys, const Index3& size) {
    // The cells follow from the block alone, since the processes may have different budgets.
    const Index3 block = Region::whole(m_block).intersected(Region::whole(size)).size();
    std::vector<Region> cells = surveys.front()->cellsOf(cellSizeFor(block, INT64_MAX));
    const std::size_t blocks =
        std::min<std::size_t>(divideRoundingUp(size.product(), block.product()), cells.size());
    m_groups.push_back({nullptr, std::move(surveys), std::move(cells), blocks});
}

std::vector<std::size_t> SharedSurveys::counts() const {
    std::vector<std::size_t> counts;
    for (const Group& group : m_groups)
        counts.insert(counts.end(), {group.surveys.size() * group.blocks, group.surveys.size()});
    return counts;
}

std::size_t SharedSurveys::count() const {
    return std::transform_reduce(m_groups.begin(), m_groups.end(), std::size_t{0}, std::plus(),
                                 std::mem_fn(&Group::pieces));
}

void SharedSurveys::work(std::size_t piece, DeviceContext& context, const Task& task) const {
    std::size_t index = 0;
    while (piece >= m_groups.at(index).pieces()) piece -= m_groups[index++].pieces();
    const auto& [node, surveys, cells, blocks] = m_groups[index];
    if (const std::size_t survey = piece / blocks; survey < surveys.size()) {
        const std::size_t block = piece % blocks;
        for (std::size_t cell = block * cells.size() / blocks; cell < (block + 1) * cells.size() / blocks;
             ++cell)
            saveFindings(surveys[survey]->inspect(context, cells[cell], task), pathOf(index, survey, cell));
        return;
    }
    const std::size_t survey = piece - (surveys.size() * blocks);
    std::vector<Findings> ofCells(cells.size());
    for (std::size_t cell = 0; cell < cells.size(); ++cell)
        ofCells[cell] = loadFindings(pathOf(index, survey, cell));
    saveFindings(surveys[survey]->join(std::move(ofCells)), pathOf(index, survey));
}

void SharedSurveys::offerTo(DeviceContext& context) const {
    context.surveys().setArchive([*this](const ImageRequest& image) -> std::shared_ptr<const Surveyed> {
        for (std::size_t index = 0; index < m_groups.size(); ++index) {
            const Group& group = m_groups[index];
            if (!group.node || group.node->key() != image.node->key()) continue;
            const std::vector<Subresource> images = group.node->layout().subresources();
            return std::make_shared<const Surveyed>(
                group.cells,
                loadFindings(pathOf(index, std::ranges::find(images, image.subresource) - images.begin())));
        }
        return nullptr;
    });
}

Findings SharedSurveys::lastFindings(std::size_t survey) const {
    return loadFindings(pathOf(m_groups.size() - 1, survey));
}

std::filesystem::path SharedSurveys::pathOf(std::size_t group, std::size_t survey,
                                            std::optional<std::size_t> cell) const {
    return m_folder / fmt::format("{}-{}", group, survey) / (cell ? std::to_string(*cell) : "joined");
}

}  // namespace texelscope
