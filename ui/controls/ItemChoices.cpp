#include "ui/controls/ItemChoices.h"

#include <QListView>

namespace texelscope {
namespace {

class ItemChoiceModel final : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_ids.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) return {};
        const int id = m_ids.at(index.row());
        if (role == Qt::DisplayRole || role == Qt::EditRole) return m_textOf(id);
        return role == Qt::UserRole ? QVariant(id) : QVariant();
    }

    bool setChoices(const std::vector<int>& ids, const std::function<QString(int)>& textOf) {
        m_textOf = textOf;
        if (ids == m_ids) return false;
        beginResetModel();
        m_ids = ids;
        endResetModel();
        return true;
    }

private:
    std::vector<int> m_ids;
    std::function<QString(int)> m_textOf;
};

}  // namespace

bool setItemChoices(QComboBox& box, const std::vector<int>& ids, const std::function<QString(int)>& textOf) {
    auto* model = dynamic_cast<ItemChoiceModel*>(box.model());
    if (model == nullptr) {
        model = new ItemChoiceModel(&box);
        box.setModel(model);
        qobject_cast<QListView*>(box.view())->setUniformItemSizes(true);
    }
    box.update();
    return model->setChoices(ids, textOf);
}

}  // namespace texelscope
