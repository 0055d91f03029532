#include "core/view/export/FlatSteps.h"

#include "core/view/ImageNames.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

/// An image of the list: a file by its name, or a step by its index.
using ListedImage = std::variant<std::string, std::size_t>;

class Flattener {
public:
    explicit Flattener(const ItemCopies& items) : m_items(&items) {}

    /// Lists an item's steps as far as one of them, or to the end, and gives the image that they make. `wish`
    /// is the name for the item's file.
    ListedImage resultOf(int id, std::optional<int> stepId, const std::string& wish, int depth) {
        constexpr int deepest = 100;
        if (depth > deepest)
            throw BadData(fmt::format("it is made through more than {} items in a row.", deepest));
        const Item& item = m_items->at(id);
        std::vector<ListedImage>& images = m_images[id];
        if (images.empty())
            images.push_back(item.origin ? resultOf(item.origin->itemId, item.origin->stepId, wish, depth + 1)
                                         : fileOf(item, wish));
        const std::size_t count =
            stepId ? item.graph.indexOf(*stepId).value() + 1 : item.graph.applied.size();
        while (images.size() <= count) images.push_back(append(item, images.size() - 1, depth));
        return images[count];
    }

    const FlatSteps& flat() const { return m_flat; }

private:
    ListedImage fileOf(const Item& item, const std::string& wish) {
        if (m_flat.first == nullptr) {
            m_flat.first = &item;
            return std::string(firstInputName);
        }
        std::string name = m_names.claim(item.graph.applied.empty() ? wish : wish + "_file");
        m_flat.others[name] = &item;
        return name;
    }

    /// What a name means to one of an item's steps. Nothing for a word of an expression.
    std::optional<ListedImage> imageNamed(const std::string& name, const Item& item, std::size_t index,
                                          int depth) {
        const std::vector<ListedImage>& images = m_images.at(item.id);
        if (name == firstInputName) return images.front();
        for (std::size_t earlier = index; earlier > 0; --earlier)
            if (item.graph.applied[earlier - 1].step.resultName == name) return images[earlier];
        if (!item.otherInputs.contains(name)) return std::nullopt;
        return resultOf(item.work.bindings.at(name), std::nullopt, name, depth + 1);
    }

    std::string nameOf(const ListedImage& image, std::string_view wish = {}) {
        if (const auto* const name = std::get_if<std::string>(&image)) return *name;
        Step& step = m_flat.steps.at(std::get<std::size_t>(image));
        if (step.resultName.empty()) step.resultName = m_names.claim(wish.empty() ? step.filter->name : wish);
        return step.resultName;
    }

    ListedImage append(const Item& item, std::size_t index, int depth) {
        const Step& own = item.graph.applied[index].step;
        std::map<std::string, std::string> names;
        for (const std::string& name : own.namesRead())
            if (const std::optional<ListedImage> image = imageNamed(name, item, index, depth))
                names[name] = nameOf(*image, name == firstInputName ? std::string() : name);
        Step step = withNamesReplaced(own, names);
        const ListedImage previous = m_images.at(item.id).at(index);
        const ListedImage last = m_flat.steps.empty() ? ListedImage(std::string(firstInputName))
                                                      : ListedImage(m_flat.steps.size() - 1);
        if (step.inputName.empty() && previous != last) step.inputName = nameOf(previous);
        if (!step.resultName.empty()) step.resultName = m_names.claim(step.resultName);
        m_flat.steps.push_back(std::move(step));
        return m_flat.steps.size() - 1;
    }

    const ItemCopies* m_items;
    FlatSteps m_flat;
    UniqueNames m_names;
    /// By item: its input, and then the result of each step that is listed so far.
    std::map<int, std::vector<ListedImage>> m_images;
};

}  // namespace

FlatSteps flatStepsOf(int id, const ItemCopies& items) {
    Flattener flattener(items);
    flattener.resultOf(id, std::nullopt, {}, 0);
    return flattener.flat();
}

}  // namespace texelscope
