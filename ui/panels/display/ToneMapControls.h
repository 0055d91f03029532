#pragma once

#include "ui/controls/Form.h"
#include "ui/document/Document.h"
#include "ui/document/Jobs.h"
#include <QComboBox>

namespace texelscope {

/// The rows of the Display panel that choose how linear light is brought to the screen.
class ToneMapControls : public QObject {
    Q_OBJECT

public:
    ToneMapControls(Document& document, Jobs& jobs, Form& form);

private:
    ViewTransform shownTransform() const;
    void showItem();
    void listChoices();
    /// Reads a configuration off the GUI thread, and offers its views. With `takesDefault`, the first is
    /// chosen.
    void readConfig(const std::string& config, bool takesDefault);
    void askForConfig();
    /// Takes a transform once OpenColorIO has made it, which may mean reading large tables.
    void choose(const ViewTransform& transform);

    Document* m_document;
    Jobs* m_jobs;
    Form* m_form;
    QComboBox* m_transform;
    QComboBox* m_input;
    /// The configuration whose views are offered, and the transform of each entry but the last.
    std::string m_config;
    OcioChoices m_choices;
    std::vector<ViewTransform> m_offered;
};

}  // namespace texelscope
