#pragma once

#include "ui/controllers/ExtremeFinder.h"
#include <QComboBox>
#include <QLabel>
#include <QWidget>

namespace texelscope {

class FactTable;

/// The most extreme texels, such as a render's fireflies. A click on a row shows that texel.
class ExtremesList : public QWidget {
    Q_OBJECT

public:
    ExtremesList(Document& document, ExtremeFinder& extremes);

private:
    void showChoice();
    void showTexels();

    Document* m_document;
    ExtremeFinder* m_extremes;
    QComboBox* m_against;
    QLabel* m_remark;
    FactTable* m_table;
};

}  // namespace texelscope
