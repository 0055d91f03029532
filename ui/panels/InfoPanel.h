#pragma once

#include <QWidget>

#include "ui/controllers/Analysis.h"
#include "ui/controls/Form.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"
#include "ui/session/Loader.h"

namespace texelscope {

class FactTable;
class MetadataTree;
class ValueField;

/// The current item's layout, geometry and statistics, with what can be corrected of them, and its metadata.
class InfoPanel : public QWidget {
    Q_OBJECT

public:
    InfoPanel(Document& document, Loader& loader, Analysis& analysis, Messages& messages);

private:
    /// A field whose text changes how the item's file is read.
    ValueField* addCorrection(const QString& name, const QString& tip,
                              const std::function<void(OpenOptions&, const std::string&)>& apply);
    QWidget* makeFactsPage();
    QWidget* makeMetadataPage();
    void showCorrections(const Item* item);
    void showItem();

    Document* m_document;
    Loader* m_loader;
    Analysis* m_analysis;
    Messages* m_messages;
    Form* m_corrections;
    FactTable* m_table;
    MetadataTree* m_metadata;
    ValueField* m_spacing = nullptr;
    ValueField* m_axes = nullptr;
    ValueField* m_tiles = nullptr;
    /// The source whose metadata is listed.
    std::uint64_t m_listedVersion = 0;
};

}  // namespace texelscope
