#pragma once

#include "core/scene/items/Item.h"

namespace texelscope {

/// A step that reads its images under other names. `names` has the new name for each old one that changes.
Step withNamesReplaced(Step step, const std::map<std::string, std::string>& names);

/// Names the result of a step, and makes the steps that read it follow. An empty name takes the name away.
/// Throws Error for a name that cannot be used.
void renameResult(Stack& stack, Bindings& bindings, std::size_t position, const std::string& name);

/// Hands out names that an expression can hold, each once.
class UniqueNames {
public:
    void reserve(const std::string& name) { m_taken.insert(name); }
    /// The free name that is nearest to any text.
    std::string claim(std::string_view wish);

private:
    std::set<std::string> m_taken;
    /// The last number that was put after each stem.
    std::map<std::string, int> m_counts;
};

/// The names by which one step can read the earlier steps and the other open items. An image without a name
/// is offered one, which becomes its own once a step uses it.
class ImageNames {
public:
    ImageNames(const Item& item, std::size_t position, std::span<const Item> open);

    const std::string& ofStep(std::size_t position) const { return m_steps.at(position); }
    const std::string& ofItem(int id) const { return m_items.at(id); }
    std::vector<std::string> all() const;

    /// Gives the steps and items that the step reads the names that they were offered.
    void adopt(Stack& stack, Bindings& bindings) const;

private:
    std::vector<std::string> m_steps;
    std::map<int, std::string> m_items;
};

}  // namespace texelscope
