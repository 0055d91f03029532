#pragma once

#include "core/view/figures/FigureStyle.h"
#include "ui/controls/ShotChoice.h"
#include "ui/session/Workbench.h"
#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

namespace texelscope {

/// Makes a figure of the panes in sight, shows it as it is edited, and saves or copies it.
class PictureDialog : public QDialog {
    Q_OBJECT

public:
    PictureDialog(Workbench& bench, std::vector<Shot> shots, int active, QWidget* parent);

    /// The preview on screen.
    const QImage& preview() const { return m_previewed; }
    void done(int result) override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QLayout* makeFields();
    QWidget* makeParts();
    FigureStyle chosenStyle() const;
    /// Offers only the parts that the chosen panes can have.
    void offerParts();
    void drawPreview();
    void showPreview();
    void copy();
    void askWhereToSave();

    Workbench* m_bench;
    ShotChoice* m_view;
    QLineEdit* m_title;
    QLineEdit* m_quantity;
    std::map<FigurePart, QCheckBox*> m_parts;
    QComboBox* m_ground;
    QSpinBox* m_width;
    QSpinBox* m_resolution;
    QComboBox* m_format;
    QLabel* m_outcome;
    QLabel* m_preview;
    QImage m_previewed;
};

/// Copies a pane to the clipboard as it is on screen.
void copyPicture(Workbench& bench, const Shot& shot);

}  // namespace texelscope
