#pragma once

#include "ui/document/Document.h"

#include <QWidget>

class QComboBox;

namespace texelscope {

/// Picks an image for one of the current item's steps: the original, an earlier step, or another open item.
class ImagePicker : public QWidget {
    Q_OBJECT

public:
    /// Gets the image's name, which is empty for the previous result or for none.
    using Take = std::function<void(const std::string&)>;

    /// `position` is that of the step in the stack. `unnamed` is the text of the choice that has no name.
    /// Without a text, that choice is only listed until another is made.
    ImagePicker(const Document& document, std::size_t position, QString unnamed, const QString& name,
                const QString& tip, Take take);

    void showName(const std::string& name);

private:
    int choiceNamed(const std::string& name) const;
    QString textOfChoice(int choice) const;
    std::string nameOfChoice(int choice) const;

    const Document* m_document;
    std::size_t m_position;
    QString m_unnamed;
    QComboBox* m_box;
    std::string m_name;
};

}  // namespace texelscope
