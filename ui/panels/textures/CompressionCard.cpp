#include "ui/panels/textures/CompressionCard.h"
#include "core/base/Text.h"
#include "core/engine/textures/Compression.h"
#include "core/io/textures/TexelFormat.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include <QPushButton>

namespace texelscope {

namespace {

constexpr std::string_view qualityKey = "compression";

QString qualityText(const Comparison& comparison) {
    if (comparison.differing == 0) return CompressionCard::tr("No loss");
    return CompressionCard::tr("%1 dB PSNR, errors up to %2")
        .arg(comparison.psnr, 0, 'f', 2)
        .arg(qt(toRoundedText(comparison.largest, 3)));
}

QString sizeText(const Dataset& compressed, const Dataset& given) {
    const std::int64_t bytes = gpuBytesOf(compressed);
    const std::int64_t before = gpuBytesOf(given);
    return CompressionCard::tr("%1, or %2 of %3")
        .arg(qt(formatBytes(bytes)), percentText(static_cast<double>(bytes) / static_cast<double>(before)),
             qt(formatBytes(before)));
}

}  // namespace

CompressionCard::CompressionCard(Document& document, Comparer& comparer, Jobs& jobs, QAction& exportAction)
    : m_document(&document), m_comparer(&comparer), m_jobs(&jobs),
      m_format(described(paragraph(), tr("Compressed format"), {})),
      m_quality(described(paragraph(), tr("Quality of the compression"),
                          tr("Over all the channels and images that were compressed"))),
      m_size(
          described(paragraph(), tr("Compressed size"), tr("On a GPU, beside the same texels uncompressed"))),
      m_wipe(described(new QPushButton(tr("Wipe")), tr("Wipe to the uncompressed"),
                       tr("Drag a line between the compressed and the uncompressed texels"))),
      m_error(described(new QPushButton(tr("Error map")), tr("Map of the compression's error"),
                        tr("Show the largest error among each texel's channels"))) {
    setObjectName("card");
    Form* const fields = new Form;
    addRow(*fields, tr("Result"), m_format);
    addRow(*fields, tr("Quality"), m_quality);
    addRow(*fields, tr("Size"), m_size);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(9, 8, 9, 9);
    column->setSpacing(8);
    column->addLayout(fields);
    column->addWidget(row({{m_wipe, 1}, {m_error, 1}, {textButton(exportAction, tr("Export…")), 1}}));
    for (const auto& [button, mode] :
         {std::pair(m_wipe, CompareMode::Wipe), {m_error, CompareMode::AbsoluteError}}) {
        button->setCheckable(true);
        connect(button, &QPushButton::clicked, this, [this, mode = mode] { toggle(mode); });
    }
    connect(&document, &Document::changed, this, &CompressionCard::showItem);
    showItem();
}

void CompressionCard::toggle(CompareMode mode) {
    const Item& current = *m_document->current();
    const bool isOn = current.comparesWithOriginal() && current.view.comparing.mode == mode;
    m_document->editItem([&](Item& item) { item.view.comparing.referenceId = isOn ? 0 : item.id; });
    m_comparer->setMode(isOn ? CompareMode::Toggle : mode);
}

void CompressionCard::showItem() {
    const Item* const item = m_document->current();
    const SharedNode given = item != nullptr ? uncompressedOf(*item->graph.result()) : nullptr;
    setVisible(given != nullptr);
    if (!given) {
        m_jobs->abandon(qualityKey);
        m_measured.clear();
        return;
    }
    m_wipe->setChecked(item->comparesWithOriginal() && item->view.comparing.mode == CompareMode::Wipe);
    m_error->setChecked(item->comparesWithOriginal() &&
                        item->view.comparing.mode == CompareMode::AbsoluteError);
    const SharedNode& result = item->graph.result();
    if (std::exchange(m_measured, result->key()) == result->key()) return;
    m_format->setText(qt(result->description().encoding.name));
    m_size->setText(sizeText(result->description(), given->description()));
    m_quality->setText(tr("Measuring…"));
    const auto fail = [this, key = m_measured](const std::exception_ptr&) {
        if (key == m_measured) m_quality->setText(tr("Not measured"));
    };
    m_jobs->read(
        {tr("Measuring the compression"), {.key = std::string(qualityKey)}, fail},
        [&engine = m_jobs->engine(), result, given](const Task& task) {
            return compare(engine, result, given, {}, task);
        },
        [this](const Comparison& comparison) { m_quality->setText(qualityText(comparison)); });
}

}  // namespace texelscope
