#pragma once

#include "ui/models/Workbench.h"

#include <QWidget>

namespace texelscope {

class FactTable;
class ValueField;

/// The current item's layout, geometry, statistics and metadata.
class InfoPanel : public QWidget {
    Q_OBJECT

public:
    explicit InfoPanel(Workbench& bench);

private:
    void showItem();

    Workbench* m_bench;
    ValueField* m_axes;
    QWidget* m_axesRow;
    ValueField* m_tiles;
    QWidget* m_tilesRow;
    FactTable* m_table;
};

}  // namespace texelscope
