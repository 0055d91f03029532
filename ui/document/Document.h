#pragma once

#include "core/scene/items/ItemInputs.h"

#include <QAbstractListModel>

#include <QSize>
#include <unordered_map>

namespace texelscope {

/// The open items, and which of them is on screen.
class Document : public QAbstractListModel {
    Q_OBJECT

public:
    static constexpr int summaryRole = Qt::UserRole;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

    const std::vector<Item>& items() const { return m_items; }
    std::vector<int> ids() const;

    /// Pointers to items are null if there is no such item, and last until the next change.
    const Item* find(int id) const;
    const Item* current() const { return find(m_current); }

    FindItem finder() const {
        return [this](int id) { return find(id); };
    }
    /// Gives -1 if there is no such item.
    int rowOf(int id) const;

    /// Returns the item's new id.
    int add(Item item);
    /// Reserves an id, for items that refer to each other, and so need their ids before they are added.
    int newId() { return ++m_lastId; }
    /// Adds such items as they are: before a row, or else at the end.
    void insert(std::vector<Item> items, std::optional<int> row = {});

    /// Replaces the item of the same id. One that has just become ready joins the items of its size.
    void replace(Item item);
    /// Replaces many items, and tells of the change once.
    void replaceAll(std::vector<Item> items);

    void remove(std::span<const int> ids);
    /// Moves an item in the list to before another, or with the id 0, to the end.
    void moveBefore(int id, int nextId);

    /// The item must be ready.
    void setCurrent(int id);

    /// The most items that the views show side by side.
    static constexpr std::size_t mostSideBySide = 16;
    /// The items that are shown side by side whenever one of them is current. They must be ready.
    const std::vector<int>& sideBySide() const { return m_sideBySide; }
    void setSideBySide(std::vector<int> ids);
    /// The items on screen: those that are side by side, or else the current one, if there is one.
    std::vector<int> onScreen() const;

    /// Changes the view of the current item, if there is one, and of those linked to it.
    void edit(const std::function<void(ViewState&)>& change);
    /// Edits as `edit` does, for a change that needs to know the item. It may change the view, the work, and
    /// whether the original is shown.
    void editItem(const std::function<void(Item&)>& change) { editItem(m_current, change); }
    void editItem(int id, const std::function<void(Item&)>& change);
    /// Changes the filter stack of every item.
    void editEveryStack(const std::function<void(Stack&)>& change);

    /// The size of a pane in device pixels, and its pixel ratio. Only a workspace keeps them.
    QSize paneSize{1024, 768};
    double pixelRatio = 1;

    bool isNeurological() const { return m_neurological; }
    void setNeurological(bool neurological);
    void setLinking(bool linking) { m_linking = linking; }

Q_SIGNALS:
    /// The current item, or something about it, is different. Listeners compare what they depend on.
    void changed();
    /// An item's texels have been given other world coordinates, to which `map` takes the earlier ones.
    void recalibrated(int id, const texelscope::Transform& map);

private:
    void put(int row, Item item);
    void indexFrom(int row);
    /// Brings every item's copy of its reference, its layers and the settings up to date, and tells of the
    /// change.
    void announce();
    /// Passes changes on to the items that read others, each after those that it reads.
    void followInputs();
    void leadLinked(const Item& item, bool hasMoved);
    bool areLinked(const Item& one, const Item& other) const;

    std::vector<Item> m_items;
    /// By id.
    std::unordered_map<int, int> m_rows;
    int m_current = 0;
    std::vector<int> m_sideBySide;
    int m_lastId = 0;
    bool m_linking = true;
    bool m_neurological = false;
};

}  // namespace texelscope
