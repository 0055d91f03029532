#include "ui/dialogs/RawDialog.h"

#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/data/sources/Conversion.h"
#include "core/io/Open.h"
#include "core/io/formats/raw/Raw.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QPointer>
#include <QPushButton>
#include <QSpinBox>

namespace texelscope {
namespace {

constexpr int previewSide = 320;

/// A preview of the middle slice's first channel, with its contrast stretched over its typical values. Only
/// the centre of a very large slice is read.
QImage middleSliceOf(const Dataset& dataset) {
    const ImageShape& shape = dataset.layout.image;
    const auto side = static_cast<std::int64_t>(std::sqrt((1 << 22) / shape.channels));
    const Index3 size{std::min(shape.size.x, side), std::min(shape.size.y, side), 1};
    const Index3 corner{(shape.size.x - size.x) / 2, (shape.size.y - size.y) / 2, shape.size.z / 2};
    std::vector<float> values(size.product() * shape.channels);
    converted(dataset, ScalarType::Float32)
        .source->read({}, {corner, corner + size}, std::as_writable_bytes(std::span(values)));

    std::vector<float> finite{0};
    for (std::size_t index = 0; index < values.size(); index += shape.channels * (1 + (size.product() >> 14)))
        if (std::isfinite(values[index])) finite.push_back(values[index]);
    std::ranges::sort(finite);
    const ValueRange range{finite[finite.size() / 200], finite[finite.size() - 1 - (finite.size() / 200)]};

    QImage picture(static_cast<int>(size.x), static_cast<int>(size.y), QImage::Format_Grayscale8);
    for (int y = 0; y < picture.height(); ++y)
        for (int x = 0; x < picture.width(); ++x)
            picture.scanLine(y)[x] = static_cast<uchar>(std::fmin(
                std::fmax(255 * (values[((y * size.x) + x) * shape.channels] - range.low) / range.width(), 0),
                255));
    return picture;
}

}  // namespace

RawDialog::RawDialog(Loader& loader, Jobs& jobs, std::filesystem::path path, QWidget* parent)
    : QDialog(parent), m_loader(&loader), m_jobs(&jobs), m_path(std::move(path)),
      m_type(choiceBox(tr("Type"), tr("The type of each number"))),
      m_byteOrder(choiceBox(tr("Byte order"), tr("If the preview is noise, try the other one"))),
      m_offset(
          described(new QLineEdit("0"), tr("Bytes to skip"), tr("The length of any header before the data"))),
      m_spacing(
          described(new QLineEdit, tr("Spacing"), tr("The distance between texels, such as 0.7x0.7x1.2"))),
      m_picture(described(new QLabel, tr("Preview"),
                          tr("The middle slice. Slanted stripes mean that the width is wrong."))),
      m_remark(paragraph()) {
    setWindowTitle(tr("Open %1 as raw data").arg(plainTitle(qt(displayName(m_path)))));
    setAttribute(Qt::WA_DeleteOnClose);
    m_picture->setFixedSize(previewSide, previewSide);
    m_picture->setAlignment(Qt::AlignCenter);
    m_picture->setObjectName("pane");
    m_remark->setAccessibleName(tr("Remark"));
    m_remark->setAlignment(Qt::AlignTop);

    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    m_open = buttons->button(QDialogButtonBox::Open);
    m_open->setDefault(true);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(this, &QDialog::accepted, this, [this] { m_loader->open({m_path}, {options()}); });

    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins(14, 14, 14, 14);
    grid->setSpacing(14);
    grid->addWidget(m_picture, 0, 0, 3, 1);
    grid->addLayout(makeFields(guessRawShape(displayName(m_path), QFileInfo(qtPath(m_path)).size())), 0, 1);
    grid->addWidget(m_remark, 1, 1);
    grid->addWidget(buttons, 2, 1);
    grid->setRowStretch(1, 1);
    preview();
}

QLayout* RawDialog::makeFields(const ImageShape& guess) {
    const auto countBox = [this](const QString& name, const QString& tip, std::int64_t value,
                                 std::int64_t most) {
        auto* const box = described(new QSpinBox, name, tip);
        box->setRange(1, static_cast<int>(most));
        box->setValue(static_cast<int>(std::min(value, most)));
        const auto fit = [box] {
            box->setFixedWidth(box->fontMetrics().horizontalAdvance(box->text().rightJustified(6, '0')) + 40);
        };
        fit();
        connect(box, &QSpinBox::textChanged, box, fit);
        connect(box, &QSpinBox::valueChanged, this, &RawDialog::preview);
        return box;
    };
    m_size = {countBox(tr("Width"), tr("Texels along x, which varies fastest"), guess.size.x, maxAxisLength),
              countBox(tr("Height"), tr("Texels along y"), guess.size.y, maxAxisLength),
              countBox(tr("Depth"), tr("Texels along z"), guess.size.z, maxAxisLength)};
    m_channels = countBox(tr("Channels"), tr("The numbers in each texel"), guess.channels, maxChannels);
    for (const ScalarTraits& traits : scalarTypes) m_type->addItem(qt(traits.name));
    m_type->setCurrentText(qt(nameOf(guess.type)));
    m_byteOrder->addItems({tr("Little-endian"), tr("Big-endian")});
    m_spacing->setPlaceholderText(tr("Unknown"));
    for (const QComboBox* box : {m_type, m_byteOrder})
        connect(box, &QComboBox::currentIndexChanged, this, &RawDialog::preview);
    for (const QLineEdit* field : {m_offset, m_spacing})
        connect(field, &QLineEdit::textChanged, this, &RawDialog::preview);

    Form* const fields = new Form;
    addRow(*fields, tr("Size"),
           row({{m_size[0], 0}, {quietLabel("×"), 0}, {m_size[1], 0}, {quietLabel("×"), 0}, {m_size[2], 0}}));
    addRow(*fields, tr("Channels"), m_channels);
    addRow(*fields, tr("Type"), m_type);
    addRow(*fields, tr("Byte order"), m_byteOrder);
    addRow(*fields, tr("Bytes to skip"), m_offset);
    addRow(*fields, tr("Spacing"), m_spacing);
    return fields;
}

OpenOptions RawDialog::options() const {
    const ImageShape shape{{m_size[0]->value(), m_size[1]->value(), m_size[2]->value()},
                           m_channels->value(),
                           scalarTypes.at(m_type->currentIndex()).type};
    const std::int64_t offset = m_offset->text().isEmpty() ? 0
                                                           : parseCount(m_offset->text().toStdString(),
                                                                        "the number of bytes to skip");
    OpenOptions options{.raw = RawLayout{shape, offset, m_byteOrder->currentIndex() == 1}};
    if (!m_spacing->text().trimmed().isEmpty())
        options.spacing = parseSpacing(m_spacing->text().replace(u'×', 'x').toStdString());
    return options;
}

void RawDialog::preview() {
    const QPointer<RawDialog> dialog(this);
    const std::string key = "raw preview of " + m_path.string();
    const auto refuse = [dialog, prefix = qtPath(m_path) + ": "](const std::exception_ptr& failure) {
        if (dialog) dialog->showPreview({}, textOf(failure).remove(prefix));
    };
    OpenOptions chosen;
    if (const std::exception_ptr failure = failureOf([&] { chosen = options(); })) {
        m_jobs->abandon(key);
        refuse(failure);
        return;
    }
    const auto look = [path = m_path, chosen](const Task&) {
        const Dataset dataset = openPath(path, chosen).datasets.front();
        return std::pair(middleSliceOf(dataset), dataset.warnings.empty()
                                                     ? tr("This accounts for the whole file.")
                                                     : qt(dataset.warnings.front().text));
    };
    m_jobs->read({tr("Reading the preview"), {.key = key}, refuse}, look,
                 [dialog](const std::pair<QImage, QString>& seen) {
                     if (dialog) dialog->showPreview(seen.first, seen.second);
                 });
}

void RawDialog::showPreview(const QImage& picture, const QString& remark) {
    m_open->setEnabled(!picture.isNull());
    m_remark->setText(capitalised(remark));
    QPixmap pixmap;
    if (!picture.isNull()) {
        const QSize room = m_picture->size() * devicePixelRatio();
        pixmap = QPixmap::fromImage(picture.scaled(room, Qt::KeepAspectRatio,
                                                   picture.width() > room.width() ? Qt::SmoothTransformation
                                                                                  : Qt::FastTransformation));
        pixmap.setDevicePixelRatio(devicePixelRatio());
    }
    m_picture->setPixmap(pixmap);
}

}  // namespace texelscope
