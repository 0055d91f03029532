#include "ui/panels/filters/ImagePicker.h"

#include "core/view/ImageNames.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"
#include "ui/controls/ItemChoices.h"

#include <QComboBox>
#include <QHBoxLayout>

namespace texelscope {
namespace {

// A choice above 0 is an item's id. The steps count down from `firstStepChoice`.
constexpr int unnamedChoice = 0;
constexpr int originalChoice = -1;
constexpr int missingChoice = -2;
constexpr int firstStepChoice = -3;

int choiceOfStep(std::size_t position) {
    return firstStepChoice - static_cast<int>(position);
}

std::size_t stepOfChoice(int choice) {
    return static_cast<std::size_t>(firstStepChoice - choice);
}

}  // namespace

ImagePicker::ImagePicker(const Document& document, std::size_t position, QString unnamed, const QString& name,
                         const QString& tip, Take take)
    : m_document(&document), m_position(position), m_unnamed(std::move(unnamed)),
      m_box(choiceBox(name, tip)) {
    auto* const line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->addWidget(m_box);
    connect(m_box, &QComboBox::activated, this, [this, take = std::move(take)] {
        const std::string picked = nameOfChoice(m_box->currentData().toInt());
        showName(std::string(m_name));  // A choice that is refused must not stay in sight.
        take(picked);
    });
}

void ImagePicker::showName(const std::string& name) {
    m_name = name;
    const int chosen = choiceNamed(name);
    std::vector<int> choices;
    if (chosen == missingChoice) choices.push_back(missingChoice);
    if (!m_unnamed.isEmpty() || name.empty()) choices.push_back(unnamedChoice);
    choices.push_back(originalChoice);
    for (std::size_t position = 0; position < m_position; ++position)
        choices.push_back(choiceOfStep(position));
    const int ownId = m_document->current()->id;
    for (const Item& other : m_document->items())
        if (other.id != ownId) choices.push_back(other.id);
    setItemChoices(*m_box, choices, [this](int choice) { return textOfChoice(choice); });
    m_box->setCurrentIndex(static_cast<int>(std::ranges::find(choices, chosen) - choices.begin()));
}

int ImagePicker::choiceNamed(const std::string& name) const {
    if (name.empty()) return unnamedChoice;
    if (name == firstInputName) return originalChoice;
    const Item& item = *m_document->current();
    for (std::size_t position = 0; position < m_position; ++position)
        if (item.work.stack.at(position).step.resultName == name) return choiceOfStep(position);
    const auto bound = item.work.bindings.find(name);
    const bool isOpen = bound != item.work.bindings.end() && bound->second != item.id &&
                        m_document->find(bound->second) != nullptr;
    return isOpen ? bound->second : missingChoice;
}

QString ImagePicker::textOfChoice(int choice) const {
    if (choice == unnamedChoice) return m_unnamed.isEmpty() ? tr("Choose an image") : m_unnamed;
    if (choice == originalChoice) return tr("The original");
    if (choice == missingChoice) return tr("%1 (missing)").arg(qt(m_name));
    // The box may ask between a change of the document and the next `showName`.
    const Item* const item = choice > 0 ? m_document->find(choice) : m_document->current();
    if (item == nullptr) return {};
    if (choice > 0) return qt(item->original->name);
    const std::size_t position = stepOfChoice(choice);
    if (position >= item->work.stack.size()) return {};
    const Step& step = item->work.stack[position].step;
    return tr("Step %1: %2")
        .arg(position + 1)
        .arg(step.resultName.empty() ? qt(step.filter->title) : qt(step.resultName));
}

std::string ImagePicker::nameOfChoice(int choice) const {
    if (choice == unnamedChoice) return {};
    if (choice == originalChoice) return std::string(firstInputName);
    if (choice == missingChoice) return m_name;
    const ImageNames names(*m_document->current(), m_position, m_document->items());
    return choice > 0 ? names.ofItem(choice) : names.ofStep(stepOfChoice(choice));
}

}  // namespace texelscope
