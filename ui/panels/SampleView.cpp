#include "ui/panels/SampleView.h"

#include <QLabel>
#include <QVBoxLayout>

#include "core/data/geometry/Cube.h"
#include "core/kernels/Difference.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FactTable.h"

namespace texelscope {
namespace {

/// Integers keep all their digits.
QString shortText(const Number& number, int digits) {
    const bool whole =
        std::holds_alternative<std::int64_t>(number) || std::holds_alternative<std::uint64_t>(number);
    return qt(whole ? toText(number) : toRoundedText(toDouble(number), digits));
}

FactTable::Rows resultRows(const SampleProbe::Answer& answer) {
    FactTable::Rows rows;
    for (const int channel : answer.channels) {
        const Number& exact = answer.exact.values[channel];
        const QString name =
            answer.exact.values.size() > 1 ? qt(answer.dataset->channelNames[channel]).section('.', -1) : "";
        QStringList cells{name, shortText(exact, 7),
                          answer.hasGpu ? SampleView::tr("none") : SampleView::tr("needs a GPU"), ""};
        if (!answer.hardware.empty()) {
            cells[2] = shortText(answer.hardware[channel], 7);
            cells[3] = shortText(
                differenceOf(toDouble(answer.hardware[channel]), toDouble(exact), DifferenceKind::Signed), 2);
        }
        rows << cells;
    }
    return rows;
}

QString placeText(const Contribution& contribution, const SampleProbe::Answer& answer) {
    if (!contribution.texel) return SampleView::tr("border");
    const auto [x, y, z] = *contribution.texel;
    const Layout& layout = answer.dataset->layout;
    QString text = QString::number(x);
    if (dimensionsOf(layout.image.size) > 1) text += QString(", %1").arg(y);
    if (dimensionsOf(layout.image.size) > 2) text += QString(", %1").arg(z);
    if (layout.faces > 1) text += ' ' + qt(faceNames.at(contribution.subresource.face));
    if (layout.levels > 1)
        text += SampleView::tr(" mip %1").arg(contribution.subresource.level).replace(4, 1, QChar::Nbsp);
    return text;
}

/// A spline draws on hundreds of texels, so the heaviest come first and the rest are summed up.
FactTable::Rows texelRows(const SampleProbe::Answer& answer) {
    constexpr std::size_t most = 16;
    std::vector<Contribution> contributions = answer.exact.contributions;
    if (contributions.size() > most)
        std::ranges::stable_sort(contributions, std::greater(),
                                 [](const Contribution& one) { return std::abs(one.weight); });
    FactTable::Rows rows;
    double rest = 0;
    for (const Contribution& contribution : contributions) {
        if (rows.size() == most) {
            rest += contribution.weight;
            continue;
        }
        QStringList values;
        for (const int channel : answer.channels)
            values << shortText(contribution.values[channel], answer.channels.size() > 1 ? 3 : 7);
        rows << QStringList{placeText(contribution, answer), shortText(contribution.weight, 4),
                            values.join(' ')};
    }
    if (contributions.size() > most)
        rows << QStringList{SampleView::tr("%1 more").arg(contributions.size() - most), shortText(rest, 4),
                            ""};
    return rows;
}

QString notesText(const SampleProbe::Answer& answer) {
    QStringList notes;
    if (const std::string& format = answer.dataset->encoding.name; answer.decodedCopy)
        notes << SampleView::tr("The hardware reads a decoded copy.");
    else if (!format.empty() && !answer.hardware.empty())
        notes << SampleView::tr("The hardware reads %1 natively.").arg(qt(format));
    for (const std::string& note : answer.notes) notes << qt(note);
    return notes.join('\n');
}

}  // namespace

SampleView::SampleView(SampleProbe& probe)
    : m_probe(&probe), m_results(new FactTable(tr("Sample"), {2, 9, 9, 8})),
      m_notes(described(paragraph(), tr("What the hardware does"),
                        tr("The settings that a texture unit ignores or forbids"))),
      m_texels(new FactTable(tr("Contributing texels"), {9, 6, 18})) {
    m_results->setColumns({"", tr("Exact"), tr("Hardware"), tr("Difference")});
    m_texels->setColumns({tr("Texel"), tr("Weight"), tr("Value")});
    m_results->growWithRows();
    m_texels->growWithRows();
    m_texels->setFont(smallFont());
    m_notes->setFont(smallFont());
    m_notes->setContentsMargins(3, 0, 3, 0);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{m_results, m_notes, m_texels})
        column->addWidget(part);
    connect(&probe, &SampleProbe::changed, this, &SampleView::showAnswer);
    showAnswer();
}

void SampleView::showAnswer() {
    const auto& answer = m_probe->answer();
    m_results->setRows(answer ? resultRows(*answer) : FactTable::Rows());
    m_texels->setRows(answer ? texelRows(*answer) : FactTable::Rows());
    m_notes->setText(answer ? notesText(*answer) : "");
    m_notes->setVisible(!m_notes->text().isEmpty());
}

}  // namespace texelscope
