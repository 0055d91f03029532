#pragma once

#include "core/engine/surveys/Survey.h"
#include <filesystem>

namespace texelscope {

/// Shares the surveys of a job among processes, through the files of a folder that all of them can reach. The
/// work is numbered through stages, each of which must be complete before the next one starts: for each
/// survey, one that inspects cells, and one that joins their findings.
class SharedSurveys {
public:
    /// A piece of work inspects about as many texels as a block has.
    SharedSurveys(std::filesystem::path folder, const Index3& block)
        : m_folder(std::move(folder)), m_block(block) {}

    /// Adds the surveys of a node and of all that it is made from.
    void addSurveysOf(const SharedNode& result);
    /// Adds surveys that are no node's, of images of one size.
    void add(std::vector<std::shared_ptr<const Survey>> surveys, const Index3& size);

    /// How many pieces of work each stage has, and all of them together.
    std::vector<std::size_t> counts() const;
    std::size_t count() const;
    /// Does one piece of work. Doing it again is harmless.
    void work(std::size_t piece, DeviceContext& context, const Task& task) const;
    /// Lets a context stream the nodes from what earlier stages have found.
    void offerTo(DeviceContext& context) const;
    /// The joined findings of one of the surveys that were added last.
    Findings lastFindings(std::size_t survey) const;

private:
    /// The surveys of the images of one node, or those that were added together.
    struct Group {
        std::size_t pieces() const { return (surveys.size() * blocks) + surveys.size(); }

        SharedNode node;
        std::vector<std::shared_ptr<const Survey>> surveys;
        std::vector<Region> cells;
        /// How many pieces of work share the cells of one survey.
        std::size_t blocks = 1;
    };

    std::filesystem::path pathOf(std::size_t group, std::size_t survey,
                                 std::optional<std::size_t> cell = {}) const;

    std::filesystem::path m_folder;
    Index3 m_block;
    std::vector<Group> m_groups;
};

}  // namespace texelscope
