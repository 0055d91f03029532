#include "ui/views/ImageBar.h"

#include <QComboBox>
#include <QHBoxLayout>

#include "core/view/Wording.h"
#include "ui/controls/Controls.h"
#include "ui/controls/IndexSlider.h"
#include "ui/views/SlabControls.h"

namespace texelscope {
namespace {

QString arrangementName(Arrangement arrangement, bool isVolume) {
    const std::array names{isVolume ? ImageBar::tr("One volume") : ImageBar::tr("One image"),
                           ImageBar::tr("All mips"),
                           ImageBar::tr("All faces"),
                           ImageBar::tr("All layers"),
                           ImageBar::tr("All slices"),
                           ImageBar::tr("All channels"),
                           ImageBar::tr("Cross"),
                           ImageBar::tr("Panorama")};
    return names.at(static_cast<std::size_t>(arrangement));
}

}  // namespace

ImageBar::ImageBar(Document& document, Messages& messages)
    : m_document(&document),
      m_arrangement(choiceBox(tr("Arrangement"), tr("One image, or a sheet of them all (S). Cube maps and "
                                                    "environment maps also have a panorama (C)"))),
      m_channel(choiceBox(tr("Channel"), tr("A group of channels in colour, or one alone (R, G, B, A)"))),
      m_face(choiceBox(tr("Face"), tr("The cube map's face ([ and ])"))),
      m_slab(new SlabControls(document, messages)) {
    setObjectName("imageBar");
    setAttribute(Qt::WA_StyledBackground);
    auto* const line = new QHBoxLayout(this);
    line->setContentsMargins(8, 5, 10, 5);
    line->setSpacing(8);
    for (const auto& [box, letters] : {std::pair(m_arrangement, 8), {m_channel, 6}, {m_face, 2}}) {
        box->setMinimumContentsLength(letters);
        box->setFocusPolicy(Qt::TabFocus);
        line->addWidget(box);
    }
    line->addWidget(m_slab);
    for (const std::string_view face : faceNames) m_face->addItem(qt(face));
    m_level = addSlider(tr("Mip"), tr("The mip level (M, Shift+M)"), &Item::setLevel);
    m_layer = addSlider(tr("Layer"), tr("The layer ({ and })"),
                        [](Item& item, int index) { item.view.subresource.layer = index; });
    line->addStretch();

    connect(m_arrangement, &QComboBox::activated, this, [&] {
        document.editItem([this](Item& item) {
            arrange(item, static_cast<Arrangement>(m_arrangement->currentData().toInt()));
        });
    });
    connect(m_channel, &QComboBox::activated, this, [&](int row) {
        document.editItem([&](Item& item) {
            const auto groups = static_cast<int>(item.groups.size());
            const bool isChannel = row >= groups && row - groups < item.dataset->layout.image.channels;
            item.view.blended = row >= groups && !isChannel;
            item.view.channel = isChannel ? row - groups : item.view.channel.value_or(0);
            if (row < groups) std::tie(item.view.group, item.view.channel) = std::pair(row, std::nullopt);
        });
    });
    connect(m_face, &QComboBox::activated, this,
            [&](int face) { document.editItem([&](Item& item) { showFace(item, face); }); });
    connect(&document, &Document::changed, this, &ImageBar::showItem);
    hide();
}

IndexSlider* ImageBar::addSlider(const QString& name, const QString& tip,
                                 const std::function<void(Item&, int)>& choose) {
    auto* const slider = new IndexSlider(name, tip);
    slider->showName();
    slider->setContentsMargins(6, 0, 0, 0);
    qobject_cast<QBoxLayout*>(layout())->addWidget(slider, 1);
    connect(slider, &IndexSlider::moved, this,
            [this, choose](int index) { m_document->editItem([&](Item& item) { choose(item, index); }); });
    return slider;
}

void ImageBar::listChoices(const Item& item) {
    m_arrangement->clear();
    for (int index = 0; index <= static_cast<int>(Arrangement::Panorama); ++index)
        if (const auto arrangement = static_cast<Arrangement>(index); item.offers(arrangement))
            m_arrangement->addItem(arrangementName(arrangement, item.isVolume()), index);
    m_channel->clear();
    for (const ChannelGroup& group : item.groups) m_channel->addItem(qt(group.name));
    for (const std::string& name : item.dataset->channelNames) m_channel->addItem(qt(name));
    if (!item.view.looks.empty()) m_channel->addItem(tr("Composite"));
    int letters = 4;
    for (int row = 0; row < m_channel->count(); ++row)
        letters = std::max(letters, static_cast<int>(m_channel->itemText(row).size()));
    m_channel->setMinimumContentsLength(std::min(letters, 18));
}

void ImageBar::showItem() {
    const Item* const item = m_document->current();
    if (item == nullptr) return;
    if (const Listed contents{std::hash<std::string>()(item->shown->key()), item->view.derivation,
                              item->isVolume(), item->dataset->layout.levels};
        std::exchange(m_listed, contents) != contents)
        listChoices(*item);
    const Layout& layout = item->dataset->layout;
    const ViewState& view = item->view;
    m_arrangement->setCurrentIndex(m_arrangement->findData(static_cast<int>(view.framing.arrangement)));
    m_channel->setCurrentIndex(static_cast<int>(
        item->isComposite() ? view.group : item->groups.size() + item->shownChannels().front()));
    if (item->isBlended()) m_channel->setCurrentIndex(m_channel->count() - 1);
    m_face->setCurrentIndex(static_cast<int>(view.subresource.face));
    m_level->setIndex(view.subresource.level, layout.levels);
    m_layer->setIndex(view.subresource.layer, layout.layers);
    m_slab->showItem(*item);
    bool any = false;
    for (const auto& [picker, choices] :
         std::initializer_list<std::pair<QWidget*, std::int64_t>>{{m_arrangement, m_arrangement->count()},
                                                                  {m_channel, layout.image.channels},
                                                                  {m_face, layout.faces},
                                                                  {m_level, layout.levels},
                                                                  {m_layer, layout.layers}}) {
        picker->setVisible(choices > 1);
        any = any || choices > 1;
    }
    setVisible(any);
}

}  // namespace texelscope
