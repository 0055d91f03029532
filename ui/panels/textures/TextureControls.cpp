#include "ui/panels/textures/TextureControls.h"
#include "core/base/Text.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"
#include "ui/controls/ValueField.h"
#include "ui/panels/textures/LightDial.h"
#include <QCheckBox>

namespace texelscope {

bool TextureControls::appliesTo(const Item& item) {
    return item.isComposite() && !item.view.comparing.showsError();
}

TextureControls::TextureControls(Document& document, Messages& messages, Form& form)
    : QObject(&form), m_document(&document), m_form(&form),
      m_style(choiceBox(tr("View of normals"),
                        tr("Show the channels as colours, or as a normal map (Ctrl+Shift+M)"))),
      m_swizzle(new ValueField(
          messages, tr("Swizzle"),
          tr("Up to four of r, g, b, a, 0 and 1, as in bgra. One letter is grey, and ag reads DXT5nm"),
          [&document](const std::string& text) {
              std::string letters = lowercased(trimmed(text, " ."));
              for (char& letter : letters)
                  if (letter >= 'w' && letter <= 'z') letter = "argb"[letter - 'w'];
              if (!isSwizzle(letters)) throw Error("it takes up to four of r, g, b, a, 0 and 1.");
              document.edit([&](ViewState& view) { view.swizzle = letters; });
          })),
      m_rebuildsZ(described(new QCheckBox(tr("Rebuild z")), tr("Rebuild z"),
                            tr("Work z out from x and y, as a shader does for two channels"))),
      m_flipsGreen(described(new QCheckBox(tr("Flip green")), tr("Flip green"),
                             tr("Green points down, as in Direct3D's normal maps"))),
      m_light(new LightDial), m_styleRow(row({{m_style, 3}, {m_swizzle, 2}})),
      m_normalsRow(row({{m_rebuildsZ, 0}, {m_flipsGreen, 1}, {m_light, 0}})) {
    m_style->addItems({tr("Colours"), tr("Normals"), tr("Lit normals"), tr("Length error")});
    m_swizzle->setPlaceholderText(tr("swizzle"));
    addRow(form, tr("Show"), m_styleRow);
    form.addRow(m_normalsRow);

    connect(m_style, &QComboBox::activated, this, [&](int style) {
        document.edit([&](ViewState& view) { view.normals.style = static_cast<NormalView::Style>(style); });
    });
    connect(m_rebuildsZ, &QCheckBox::clicked, this,
            [&](bool on) { document.edit([&](ViewState& view) { view.normals.rebuildsZ = on; }); });
    connect(m_flipsGreen, &QCheckBox::clicked, this,
            [&](bool on) { document.edit([&](ViewState& view) { view.normals.flipsGreen = on; }); });
    connect(m_light, &LightDial::moved, this, [&](const QPointF& light) {
        document.edit([&](ViewState& view) {
            std::tie(view.normals.lightRight, view.normals.lightUp) = std::pair(light.x(), light.y());
        });
    });
    connect(&document, &Document::changed, this, &TextureControls::showItem);
    showItem();
}

void TextureControls::showItem() {
    const Item* const item = m_document->current();
    const bool applies = item != nullptr && appliesTo(*item);
    m_form->setRowVisible(m_styleRow, applies);
    m_form->setRowVisible(m_normalsRow, applies && item->view.normals.style != NormalView::Style::Off);
    if (!applies) return;
    const ViewState& view = item->view;
    const bool hasTwo =
        (view.swizzle.empty() ? item->groups[view.group].colour.size() : view.swizzle.size()) == 2;
    m_style->setCurrentIndex(static_cast<int>(view.normals.style));
    m_swizzle->showValue(qt(view.swizzle));
    m_rebuildsZ->setChecked(view.normals.rebuildsZ || hasTwo);
    m_rebuildsZ->setEnabled(!hasTwo);
    m_flipsGreen->setChecked(view.normals.flipsGreen);
    m_light->setVisible(view.normals.style == NormalView::Style::Lit);
    m_light->showLight({view.normals.lightRight, view.normals.lightUp});
}

}  // namespace texelscope
