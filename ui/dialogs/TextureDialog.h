#pragma once

#include "core/engine/textures/TextureExport.h"
#include "ui/dialogs/MeshDialog.h"

class QCheckBox;
class QLabel;

namespace texelscope {

/// Exports an item's result as DDS or KTX 2, compressed and with mips if the user likes. A last step that
/// compresses gives the first choices, and is not applied twice.
class TextureDialog : public QDialog {
    Q_OBJECT

public:
    static bool suits(const Item& item);

    TextureDialog(const Item& item, Engine& engine, Exporter& exporter, MeshDialog::AskForFile askForFile,
                  QWidget* parent);

private:
    TextureOptions options() const;
    void showOutcome();
    void askWhereToSave();

    SharedNode m_node;
    QString m_stem;
    Engine* m_engine;
    Exporter* m_exporter;
    MeshDialog::AskForFile m_askForFile;
    QComboBox* m_format;
    QComboBox* m_quality;
    QComboBox* m_content;
    QCheckBox* m_mips;
    QComboBox* m_container;
    QLabel* m_outcome;
};

}  // namespace texelscope
