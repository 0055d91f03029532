#pragma once

#include <QWidget>

#include "ui/document/Document.h"
#include "ui/document/Messages.h"

class QComboBox;

namespace texelscope {

class IndexSlider;
class SlabControls;

/// Picks among an item's images and channels. It shows only the pickers that have a choice to offer.
class ImageBar : public QWidget {
    Q_OBJECT

public:
    ImageBar(Document& document, Messages& messages);

private:
    IndexSlider* addSlider(const QString& name, const QString& tip,
                           const std::function<void(Item&, int)>& choose);
    void listChoices(const Item& item);
    void showItem();

    Document* m_document;
    QComboBox* m_arrangement;
    QComboBox* m_channel;
    QComboBox* m_face;
    SlabControls* m_slab;
    IndexSlider* m_level = nullptr;
    IndexSlider* m_layer = nullptr;
    /// What the lists depend on: the version of the texels, their derivation, whether they are a volume, and
    /// the number of levels.
    using Listed = std::tuple<std::uint64_t, Derivation, bool, std::int64_t>;
    Listed m_listed;
};

}  // namespace texelscope
