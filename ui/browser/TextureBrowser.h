#pragma once

#include "ui/browser/TextureFilter.h"
#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListView;
class QStackedWidget;
class QTreeView;

namespace texelscope {

/// A folder's textures as thumbnails or as a table, with search and sort.
class TextureBrowser : public QWidget {
    Q_OBJECT

public:
    explicit TextureBrowser(TextureFolder& folder);

    /// The selected rows, or else all that are shown, with tabs between the cells.
    QString selectedText() const;

Q_SIGNALS:
    void openAsked(const std::vector<std::filesystem::path>& paths);
    void closeAsked();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    /// Spreads the columns of thumbnails over the whole width.
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeBar();
    void setUpViews();
    std::vector<int> selectedRows() const;
    void openSelected();
    void showTotals();

    TextureFolder* m_folder;
    TextureFilter* m_filter;
    QLabel* m_title;
    QLineEdit* m_search;
    QCheckBox* m_withFindings;
    QComboBox* m_order;
    QStackedWidget* m_pages;
    QListView* m_grid;
    QTreeView* m_table;
    QLabel* m_totals;
    QTimer m_totalsDue;
};

}  // namespace texelscope
