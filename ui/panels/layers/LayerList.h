#pragma once

#include "ui/controllers/drawing/Thumbnails.h"
#include "ui/session/LayerEditor.h"
#include <QAbstractListModel>

namespace texelscope {

/// The rows of the Layers panel: the open items, each followed by the layers of its scene. An item that is a
/// layer has no row of its own unless it is shown by itself. Dropping rows rearranges the items and their
/// layers.
class LayerList : public QAbstractListModel {
    Q_OBJECT

public:
    /// The item id of the row for the objects that a scene's own steps have found.
    static constexpr int ownObjects = -1;
    static constexpr int detailRole = Qt::UserRole;
    static constexpr int thumbnailRole = Qt::UserRole + 1;

    struct Row {
        bool isLayer() const { return sceneId != 0; }
        bool operator==(const Row&) const = default;

        int itemId = 0;
        /// The item that it is a layer of, or 0.
        int sceneId = 0;
        /// A layer is switched on, or an item's image is on screen.
        bool isShown = false;
        bool isChosen = false;
        /// The one colour of a layer's labels.
        std::optional<std::uint32_t> colour;
    };

    LayerList(Document& document, Loader& loader, LayerEditor& editor, Thumbnails& thumbnails,
              QObject* parent);

    const Row& rowAt(int row) const { return m_rows.at(row); }
    /// Lists only the items whose names or files have every word of a text.
    void search(const QString& text);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    Qt::DropActions supportedDropActions() const override { return Qt::CopyAction; }
    QStringList mimeTypes() const override;
    QMimeData* mimeData(const QModelIndexList& indexes) const override;
    bool dropMimeData(const QMimeData* data, Qt::DropAction action, int row, int column,
                      const QModelIndex& parent) override;

private:
    void follow();
    void addRowsOf(const Item& item, std::vector<Row>& rows) const;
    bool matches(const Item& item) const;
    /// The file or the folder that tells an item from others of its name, or nothing if its name is enough.
    QString distinctionOf(const Item& item) const;
    void dropBefore(const Row& dragged, int row);

    Document* m_document;
    Loader* m_loader;
    LayerEditor* m_editor;
    Thumbnails* m_thumbnails;
    QStringList m_words;
    std::vector<Row> m_rows;
};

}  // namespace texelscope
