#pragma once

#include "tests/support/Driver.h"
#include "ui/panels/layers/LayerList.h"
#include "ui/panels/layers/LayerRowDelegate.h"

namespace texelscope::test {

inline LayerList& layerListOf(const Driver& driver) {
    return *qobject_cast<LayerList*>(driver.find<QListView>("Open items").model());
}

/// The names in the Layers panel. A layer's starts with a space.
inline QStringList rowsOf(const Driver& driver) {
    const LayerList& list = layerListOf(driver);
    QStringList names;
    for (int row = 0; row < list.rowCount(); ++row)
        names << (list.rowAt(row).isLayer() ? " " : "") + list.index(row).data().toString();
    return names;
}

inline void clickRow(Driver& driver, const QString& name, bool onEye = false) {
    auto& view = driver.find<QListView>("Open items");
    const QRect row =
        view.visualRect(layerListOf(driver).index(static_cast<int>(rowsOf(driver).indexOf(name))));
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                      (onEye ? LayerRowDelegate::eyeIn(row, name.startsWith(' ')) : row).center());
    driver.settle();
}

/// Drops one row on another, or just above it.
inline void dropRow(Driver& driver, const QString& name, const QString& target, bool isAbove = false) {
    LayerList& list = layerListOf(driver);
    const auto row = static_cast<int>(rowsOf(driver).indexOf(target));
    const std::unique_ptr<QMimeData> data(
        list.mimeData({list.index(static_cast<int>(rowsOf(driver).indexOf(name)))}));
    list.dropMimeData(data.get(), Qt::CopyAction, isAbove ? row : -1, 0,
                      isAbove ? QModelIndex() : list.index(row));
    driver.settle();
}

}  // namespace texelscope::test
