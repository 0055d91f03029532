#include "ui/dialogs/MovieDialog.h"
#include "core/view/movies/MovieEncoder.h"
#include "core/view/pictures/Picture.h"
#include "ui/controls/Controls.h"
#include "ui/dialogs/FileDialogs.h"
#include <QDialogButtonBox>
#include <QPushButton>

namespace texelscope {

bool MovieDialog::suits(const Item& item) {
    return item.showsSlices() || item.dataset->layout.frames > 1;
}

MovieDialog::MovieDialog(Workbench& bench, std::vector<Shot> shots, int active, QWidget* parent)
    : QDialog(parent), m_bench(&bench), m_fields(new Form), m_view(new ShotChoice(std::move(shots), active)),
      m_kind(choiceBox(tr("Motion"), tr("What changes from one picture to the next"))),
      m_length(numberBox(tr("Length of the orbit"), tr("The pictures of one full turn"),
                         {2, Movie::longestOrbit}, tr("pictures"), Movie().orbitLength)),
      m_rate(numberBox(tr("Rate"), tr("Pictures per second"), Movie::allowedRates, tr("a second"),
                       qRound(bench.player.settings().rate))),
      m_width(numberBox(tr("Width"),
                        tr("The height keeps the proportions of the slice, or of the window's panes"),
                        {64, 4096}, tr("pixels"), 1280)),
      m_annotated(described(
          new QCheckBox(tr("Annotations")), tr("Annotations"),
          tr("The title, the bars, the arrows and the measurements, and in several panes the crosshair"))),
      m_format(choiceBox(tr("File format"), tr("MP4 plays almost anywhere. WebP plays in browsers"))),
      m_outcome(described(paragraph(), tr("Size of the movie"), {})) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export a movie"));
    setMinimumWidth(fontMetrics().horizontalAdvance('0') * 46);
    m_annotated->setChecked(true);
    if (hasFfmpeg()) m_format->addItems({"MP4", "WebM"});
    m_format->addItem("WebP");
    addRow(*m_fields, tr("View"), m_view);
    m_fields->setRowVisible(m_view, m_view->count() > 1);
    addRow(*m_fields, tr("Motion"), m_kind);
    addRow(*m_fields, tr("Length"), m_length);
    addRow(*m_fields, tr("Rate"), m_rate);
    addRow(*m_fields, tr("Width"), m_width);
    addRow(*m_fields, {}, m_annotated);
    addRow(*m_fields, tr("Format"), m_format);
    if (!hasFfmpeg())
        m_fields->addRow(paragraph(tr("MP4 and WebM need the program ffmpeg, which is not installed.")));
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_save = described(buttons->addButton(tr("Save…"), QDialogButtonBox::AcceptRole), tr("Save the movie"),
                       tr("The status bar shows its progress, and can cancel it"));
    m_save->setDefault(true);
    auto* const column = new QVBoxLayout(this);
    column->setSpacing(14);
    column->addLayout(m_fields);
    column->addWidget(m_outcome);
    column->addWidget(buttons);

    connect(m_view, &QComboBox::activated, this, &MovieDialog::offerKinds);
    connect(m_kind, &QComboBox::activated, this, &MovieDialog::showOutcome);
    connect(m_annotated, &QCheckBox::toggled, this, &MovieDialog::showOutcome);
    for (const QSpinBox* const box : {m_length, m_rate, m_width})
        connect(box, &QSpinBox::valueChanged, this, &MovieDialog::showOutcome);
    connect(buttons, &QDialogButtonBox::accepted, this, &MovieDialog::askWhereToSave);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&bench.document, &Document::rowsRemoved, this, &QDialog::reject);
    offerKinds();
}

Movie MovieDialog::movie() const {
    const int pane = m_view->chosen().front().pane;
    return {static_cast<Movie::Kind>(m_kind->currentData().toInt()), pane == volumePane ? 2 : pane,
            m_length->value(), 1.0 * m_rate->value()};
}

std::vector<Shot> MovieDialog::shots() const {
    std::vector<Shot> shots = m_view->chosen();
    for (Shot& shot : shots) shot.isAnnotated = m_annotated->isChecked();
    if (shots.size() == 1) {
        shots.front() = shots.front().shapedLikeSlice();
        shots.front().hidesCrosshair = true;
    }
    // Encoders want even sides.
    const QSize grid = sizeOfGrid(shots.size(), shots.front().size)
                           .scaled(m_width->value(), largestPictureSide, Qt::KeepAspectRatio);
    const QSize each = sizeOfPanes(shots.size(), grid);
    for (Shot& shot : shots)
        shot = shot.resized(QSize(each.width() / 2, each.height() / 2).expandedTo({1, 1}) * 2);
    return shots;
}

void MovieDialog::offerKinds() {
    const std::vector<Shot> chosen = m_view->chosen();
    const Item& item = chosen.front().item;
    Choices kinds;
    if (item.dataset->layout.frames > 1)
        kinds.emplace_back(static_cast<int>(Movie::Kind::Frames), tr("Through the frames"));
    if (std::ranges::count(chosen, volumePane, &Shot::pane) > 0)
        kinds.emplace_back(static_cast<int>(Movie::Kind::Orbit), tr("An orbit"));
    if (item.showsSlices() && (chosen.front().pane != volumePane || item.view.rendering.hasPlanes()))
        kinds.emplace_back(static_cast<int>(Movie::Kind::Slices), tr("Through the slices"));
    if (setChoices(*m_kind, kinds)) m_kind->setCurrentIndex(0);
    m_save->setEnabled(!kinds.empty());
    showOutcome();
}

void MovieDialog::showOutcome() {
    const std::vector<Shot> made = shots();
    const QSize size = sizeOfGrid(made.size(), made.front().size);
    const std::int64_t length = movie().lengthFor(made.front().item);
    m_fields->setRowVisible(m_length, movie().kind == Movie::Kind::Orbit);
    m_outcome->setText(m_kind->count() == 0
                           ? tr("Nothing moves in this pane.")
                           : tr("%1 pictures of %2 × %3 pixels, in %4 s")
                                 .arg(length)
                                 .arg(size.width())
                                 .arg(size.height())
                                 .arg(static_cast<double>(length) / movie().rate, 0, 'f', 1));
}

void MovieDialog::askWhereToSave() {
    askForFileToSave(
        *m_bench, parentWidget(), windowTitle(), m_view->fileStem(), m_format->currentText().toLower(),
        [&bench = *m_bench, shots = shots(), movie = movie()](const std::filesystem::path& path) {
            bench.exporter.exportFile(path, [=, &engine = bench.jobs.engine()](const Task& task) {
                saveMovie(movie, shots, std::bind_front(imageOfPanes, std::ref(engine)), path, task);
                return Warnings();
            });
        });
    accept();
}

}  // namespace texelscope
