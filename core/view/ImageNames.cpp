#include "core/view/ImageNames.h"

#include "core/engine/steps/Expression.h"
#include "core/view/Wording.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>

namespace texelscope {
namespace {

/// Whether an expression has a meaning of its own for a name.
bool isReserved(const std::string& name) {
    static const std::set<std::string> words = [] {
        std::set<std::string> all{std::string(firstInputName)};
        for (const std::string& word : expressionWords()) all.insert(word.substr(0, word.find('(')));
        return all;
    }();
    return words.contains(name);
}

std::string withWordsReplaced(const std::string& text, const std::map<std::string, std::string>& names) {
    // The letter in a number such as 1e3 is no word, and a function is no image.
    static const QRegularExpression word(R"((?<![\w.])[A-Za-z_]\w*+(?!\s*\())");
    const QString whole = qt(text);
    QString replaced;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : word.globalMatch(whole)) {
        const auto found = names.find(match.captured().toStdString());
        if (found == names.end()) continue;
        replaced += whole.mid(done, match.capturedStart() - done) + qt(found->second);
        done = match.capturedEnd();
    }
    return (replaced + whole.mid(done)).toStdString();
}

/// The part of an item's name that tells most: a file's stem, a variable, or a step.
std::string stemOf(const Item& item) {
    return qt(item.original->name)
        .section(u'›', -1)
        .section('/', -1)
        .trimmed()
        .section('.', 0, 0)
        .toStdString();
}

/// The names that a stack's steps read or make, whether they are switched on or not.
std::set<std::string> namesOfStack(const Stack& stack) {
    std::set<std::string> names;
    for (const StackEntry& entry : stack) {
        names.insert(entry.step.resultName);
        for (const std::string& name : entry.step.namesRead()) names.insert(name);
    }
    return names;
}

}  // namespace

Step withNamesReplaced(Step step, const std::map<std::string, std::string>& names) {
    step.inputName = withWordsReplaced(step.inputName, names);
    for (std::size_t index = 0; index < step.arguments.size(); ++index) {
        const Parameter::Meaning meaning = step.filter->parameters[index].meaning;
        if (meaning == Parameter::Meaning::ImageName || meaning == Parameter::Meaning::Expression)
            step.arguments[index] = withWordsReplaced(std::get<std::string>(step.arguments[index]), names);
    }
    return step;
}

void renameResult(Stack& stack, Bindings& bindings, std::size_t position, const std::string& name) {
    const std::string old = stack.at(position).step.resultName;
    if (name == old) return;
    stack[position].step.resultName.clear();
    const std::set<std::string> used = namesOfStack(stack);
    if (name.empty()) {
        if (used.contains(old)) throw Error(fmt::format("a later step reads {}, so it needs a name.", old));
        return;
    }
    requireUsableName(name);
    const bool isOfStep =
        std::ranges::any_of(stack, [&](const StackEntry& entry) { return entry.step.resultName == name; });
    if (isReserved(name) || isOfStep || (bindings.contains(name) && used.contains(name)))
        throw Error(fmt::format("{} already stands for something else.", name));
    bindings.erase(name);
    for (StackEntry& entry : stack) entry.step = withNamesReplaced(entry.step, {{old, name}});
    stack[position].step.resultName = name;
}

std::string UniqueNames::claim(std::string_view wish) {
    constexpr qsizetype mostLetters = 24;
    static const QRegularExpression unusable("[^A-Za-z0-9]+");
    QString letters = qt(wish).replace(unusable, " ").trimmed().replace(' ', '_').left(mostLetters);
    if (letters.isEmpty() || letters.front().isDigit()) letters.prepend("image");
    const std::string stem = letters.toStdString();
    std::string name = stem;
    while (isReserved(name) || !m_taken.insert(name).second)
        name = fmt::format("{}_{}", stem, ++m_counts.try_emplace(stem, 1).first->second);
    return name;
}

ImageNames::ImageNames(const Item& item, std::size_t position, std::span<const Item> open) {
    const Stack& stack = item.work.stack;
    const std::set<std::string> used = namesOfStack(stack);
    UniqueNames names;
    for (const StackEntry& entry : stack) names.reserve(entry.step.resultName);
    std::map<int, std::string> bound;
    for (const auto& [name, id] : item.work.bindings) {
        bound[id] = name;
        // A closed item keeps its name only while a step waits for it.
        if (used.contains(name)) names.reserve(name);
    }
    for (const Item& other : open)
        if (const auto found = bound.find(other.id); found != bound.end()) {
            m_items.insert(*found);
            names.reserve(found->second);
        }
    for (const StackEntry& entry : std::span(stack).first(position))
        m_steps.push_back(entry.step.resultName.empty() ? names.claim(entry.step.filter->name)
                                                        : entry.step.resultName);
    for (const Item& other : open)
        if (other.id != item.id && !m_items.contains(other.id))
            m_items[other.id] = names.claim(stemOf(other));
}

std::vector<std::string> ImageNames::all() const {
    std::vector<std::string> names = m_steps;
    names.emplace_back(firstInputName);
    for (const auto& [id, name] : m_items) names.push_back(name);
    return names;
}

void ImageNames::adopt(Stack& stack, Bindings& bindings) const {
    const std::vector<std::string> read = stack.at(m_steps.size()).step.namesRead();
    const auto isRead = [&](const std::string& name) { return std::ranges::count(read, name) > 0; };
    for (std::size_t position = 0; position < m_steps.size(); ++position) {
        if (!isRead(m_steps[position])) continue;
        stack[position].step.resultName = m_steps[position];
        bindings.erase(m_steps[position]);
    }
    for (const auto& [id, name] : m_items)
        if (isRead(name)) bindings[name] = id;
}

}  // namespace texelscope
