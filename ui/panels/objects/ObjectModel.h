#pragma once

#include "ui/controllers/ObjectFinder.h"
#include <QAbstractTableModel>

namespace texelscope {

/// The finder's table in its sorted order. Cells are worked out as they come into sight. The selection is
/// drawn from the finder's flags, since a view's own would take seconds for a million scattered rows.
class ObjectModel : public QAbstractTableModel {
    Q_OBJECT

public:
    ObjectModel(ObjectFinder& finder, QObject* parent);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

    /// Convert between the model's rows and the table's.
    std::size_t tableRowAt(int row) const { return m_listing->order->at(row); }
    int rowOfTableRow(std::size_t row) const;
    /// The selected rows, or else all, with headings and tabs between the cells.
    QString text() const;

private:
    void follow();

    ObjectFinder* m_finder;
    std::shared_ptr<const ObjectListing> m_listing;
};

}  // namespace texelscope
