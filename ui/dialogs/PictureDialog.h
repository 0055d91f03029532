#pragma once

#include "core/view/pictures/Picture.h"
#include "ui/views/ViewArea.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace texelscope {

/// Saves or copies one of the panes in sight, at a size of the user's choice.
class PictureDialog : public QDialog {
    Q_OBJECT

public:
    PictureDialog(Workbench& bench, ViewArea& views);

private:
    int pane() const;
    void suggestSize();
    Shot shot() const;
    void askWhereToSave();

    Workbench* m_bench;
    ViewArea* m_views;
    QComboBox* m_pane;
    QSpinBox* m_width;
    QSpinBox* m_height;
    QCheckBox* m_annotated;
};

/// A pane as it is on screen, fitted into a size.
Shot shotOf(const Item& item, const ShaderCanvas& canvas, int pane, const QSize& size, bool annotated);

void copyPicture(Workbench& bench, const Shot& shot);

}  // namespace texelscope
