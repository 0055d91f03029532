#pragma once

#include "ui/document/Document.h"

#include <QWidget>

class QComboBox;

namespace texelscope {

/// Picks an image for one of the current item's steps: the original, an earlier step, or another open item.
class ImagePicker : public QWidget {
    Q_OBJECT

public:
    /// Gets the image's name, which is empty for the previous result.
    using Take = std::function<void(const std::string&)>;

    /// `position` is that of the step in the stack. Only the step's main input `offersPrevious`.
    ImagePicker(const Document& document, std::size_t position, bool offersPrevious, const QString& name,
                const QString& tip, Take take);

    void showName(const std::string& name);

private:
    int choiceNamed(const std::string& name) const;
    QString textOfChoice(int choice) const;
    std::string nameOfChoice(int choice) const;

    const Document* m_document;
    std::size_t m_position;
    bool m_offersPrevious;
    QComboBox* m_box;
    std::string m_name;
};

}  // namespace texelscope
