#pragma once

#include "core/engine/graph/ImageRequest.h"

#include <QDialog>

#include <filesystem>

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace texelscope {

class Engine;
class Exporter;
struct Item;
struct MeshOptions;

/// Exports the surfaces of the result of a scene's active layer, or else of its own item, in the frame and
/// the channel that are on screen.
class MeshDialog : public QDialog {
    Q_OBJECT

public:
    using Save = std::function<void(const std::filesystem::path&)>;
    /// Asks the user for the name of a file, and calls `save` with it.
    using AskForFile = std::function<void(const QString& stem, const QString& extension, const Save& save)>;

    /// Whether that result is a complete volume.
    static bool suits(const Item& scene);

    MeshDialog(const Item& scene, Engine& engine, Exporter& exporter, AskForFile askForFile, QWidget* parent);

private:
    /// Gives nothing while the text of the value is no number.
    std::optional<MeshOptions> options() const;
    void askWhereToSave();

    ImageRequest m_volume;
    QString m_stem;
    bool m_judgesLabels;
    /// The one colour of a layer's labels.
    std::optional<std::uint32_t> m_colour;
    Engine* m_engine;
    Exporter* m_exporter;
    AskForFile m_askForFile;
    QLineEdit* m_value;
    QComboBox* m_inside;
    QSpinBox* m_smoothing;
    QSpinBox* m_kept;
    QComboBox* m_format;
};

}  // namespace texelscope
