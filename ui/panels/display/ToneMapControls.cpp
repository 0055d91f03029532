#include "ui/panels/display/ToneMapControls.h"
#include "core/scene/items/ItemObjects.h"
#include "ui/controls/Controls.h"
#include <QFileDialog>

namespace texelscope {

ToneMapControls::ToneMapControls(Document& document, Jobs& jobs, Form& form)
    : QObject(&form), m_document(&document), m_jobs(&jobs), m_form(&form),
      m_transform(
          choiceBox(tr("Tone mapping"),
                    tr("How light beyond the range is brought to the screen. Values stay as they are"))),
      m_input(choiceBox(tr("Colour space of the values"),
                        tr("Automatic follows the file's chromaticities, or else takes the configuration's "
                           "scene-linear space"))) {
    for (QComboBox* const box : {m_transform, m_input})
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    addRow(form, tr("Tone map"), m_transform);
    addRow(form, tr("Input"), m_input);
    connect(m_transform, &QComboBox::activated, this, [this](std::size_t index) {
        if (index >= m_offered.size()) {
            showItem();
            askForConfig();
            return;
        }
        ViewTransform transform = m_offered[index];
        if (const OcioView before = shownTransform().ocio; before.config == transform.ocio.config)
            transform.ocio.input = before.input;
        choose(transform);
    });
    connect(m_input, &QComboBox::activated, this, [this](int index) {
        ViewTransform transform = shownTransform();
        transform.ocio.input = index > 0 ? m_choices.inputs.at(index - 1) : "";
        choose(transform);
    });
    connect(&document, &Document::changed, this, &ToneMapControls::showItem);
    listChoices();
}

ViewTransform ToneMapControls::shownTransform() const {
    const Item* const item = m_document->current();
    return item != nullptr ? item->view.valueTone.transform : ViewTransform();
}

void ToneMapControls::showItem() {
    const Item* const item = m_document->current();
    const bool applies = item != nullptr && item->view.tone().showsLight() && !isTinted(*item);
    ViewTransform shown = shownTransform();
    m_form->setRowVisible(m_transform, applies);
    m_form->setRowVisible(m_input, applies && shown.kind == ViewTransform::Kind::Ocio);
    if (!applies) return;
    if (!shown.ocio.config.empty() || m_config.empty())
        readConfig(shown.ocio.config.empty() ? usualOcioConfig() : shown.ocio.config, false);
    m_input->setCurrentIndex(std::max(m_input->findText(qt(std::exchange(shown.ocio.input, {}))), 0));
    const auto offered = std::ranges::find(m_offered, shown);
    m_transform->setPlaceholderText(qt(shown.title()));
    m_transform->setCurrentIndex(offered != m_offered.end() ? static_cast<int>(offered - m_offered.begin())
                                                            : -1);
}

void ToneMapControls::listChoices() {
    using Kind = ViewTransform::Kind;
    m_offered = {{Kind::None}, {Kind::Reinhard}, {Kind::Aces}};
    for (const auto& [display, views] : m_choices.viewsByDisplay)
        for (const std::string& view : views) m_offered.push_back({Kind::Ocio, {m_config, display, view}});
    m_transform->clear();
    for (const ViewTransform& transform : m_offered) m_transform->addItem(qt(transform.title()));
    m_transform->addItem(tr("OpenColorIO configuration…"));
    m_input->clear();
    m_input->addItem(tr("Automatic"));
    for (const std::string& input : m_choices.inputs) m_input->addItem(qt(input));
    showItem();
}

void ToneMapControls::readConfig(const std::string& config, bool takesDefault) {
    if (config.empty() || (!takesDefault && std::exchange(m_config, config) == config)) return;
    m_jobs->read(
        {tr("Reading the colour configuration"), {.key = "colour configuration"}},
        [config](const Task&) { return ocioChoicesOf(config); },
        [=, this](const OcioChoices& choices) {
            std::tie(m_config, m_choices) = std::tie(config, choices);
            if (takesDefault) m_document->edit([](ViewState& view) { view.valueTone.transform = {}; });
            listChoices();
            if (takesDefault && m_offered.size() > 3) choose(m_offered[3]);
        });
}

void ToneMapControls::askForConfig() {
    auto* const dialog = new QFileDialog(m_transform->window(), tr("Choose a configuration of OpenColorIO"),
                                         QFileInfo(qt(m_config)).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilters({tr("OpenColorIO (*.ocio)"), tr("All files (*)")});
    connect(dialog, &QFileDialog::fileSelected, this,
            [this](const QString& name) { readConfig(stdPath(name), true); });
    dialog->open();
}

void ToneMapControls::choose(const ViewTransform& transform) {
    const auto prepare = [transform](const Task&) {
        if (transform.usesOcio()) ocioTransformOf(transform, false);
        return transform;
    };
    const auto fail = [this](const std::exception_ptr& failure) {
        Q_EMIT m_jobs->failed(failure);
        showItem();
    };
    m_jobs->read({tr("Preparing the tone mapping"), {.key = "tone mapping"}, fail}, prepare,
                 [this, id = m_document->current()->id](const ViewTransform& made) {
                     m_document->editItem(id, [&](Item& item) { item.view.valueTone.transform = made; });
                 });
}

}  // namespace texelscope
