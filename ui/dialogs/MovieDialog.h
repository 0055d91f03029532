#pragma once

#include "core/view/movies/Movie.h"
#include "ui/controls/Form.h"
#include "ui/controls/ShotChoice.h"
#include "ui/session/Workbench.h"
#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QSpinBox>

namespace texelscope {

/// Saves a movie of the panes in sight: an orbit, a sweep through the slices, or the frames.
class MovieDialog : public QDialog {
    Q_OBJECT

public:
    static bool suits(const Item& item);

    MovieDialog(Workbench& bench, std::vector<Shot> shots, int active, QWidget* parent);

private:
    Movie movie() const;
    /// The chosen panes, in the size that they have in the movie.
    std::vector<Shot> shots() const;
    /// Offers what can move in the chosen panes.
    void offerKinds();
    void showOutcome();
    void askWhereToSave();

    Workbench* m_bench;
    Form* m_fields;
    ShotChoice* m_view;
    QComboBox* m_kind;
    QSpinBox* m_length;
    QSpinBox* m_rate;
    QSpinBox* m_width;
    QCheckBox* m_annotated;
    QComboBox* m_format;
    QLabel* m_outcome;
    QPushButton* m_save = nullptr;
};

}  // namespace texelscope
