#pragma once

#include "ui/document/Jobs.h"
#include "ui/session/Loader.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace texelscope {

/// Asks how a file without a header is laid out, showing its middle slice as the answers change, and then
/// opens it.
class RawDialog : public QDialog {
    Q_OBJECT

public:
    RawDialog(Loader& loader, Jobs& jobs, std::filesystem::path path, QWidget* parent);

private:
    QLayout* makeFields(const ImageShape& guess);

    /// The options that the fields describe. Throws Error for a field that cannot be read.
    OpenOptions options() const;

    void preview();
    void showPreview(const QImage& picture, const QString& remark);

    Loader* m_loader;
    Jobs* m_jobs;
    std::filesystem::path m_path;
    QComboBox* m_type;
    QComboBox* m_byteOrder;
    std::array<QSpinBox*, 3> m_size{};
    QSpinBox* m_channels = nullptr;
    QLineEdit* m_offset;
    QLineEdit* m_spacing;
    QLabel* m_picture;
    QLabel* m_remark;
    QPushButton* m_open = nullptr;
};

}  // namespace texelscope
