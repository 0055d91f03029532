#include "ui/dialogs/QuestionBox.h"

#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include "ui/style/Styling.h"
#include <QMessageBox>
#include <QPushButton>

namespace texelscope {

void showQuestion(const Question& question, QWidget* parent) {
    auto* const box = new QMessageBox(parent);
    box->setWindowTitle("Texelscope");
    box->setTextFormat(Qt::PlainText);
    box->setText(question.text);
    box->setIconPixmap(
        icon("exclamation-triangle-fill", &Theme::warning).pixmap({32, 32}, box->devicePixelRatio()));
    const auto add = [&](QMessageBox::StandardButton kind, const QString& label) {
        QPushButton* const button = box->addButton(kind);
        button->setText(label);
        const QString name = QString(label).remove('&').remove(u'…');
        return described(button, name, name);
    };
    QPushButton* const cancel = add(QMessageBox::Cancel, QObject::tr("Cancel"));
    add(QMessageBox::Discard, question.discardLabel);
    box->setDefaultButton(question.keep ? add(QMessageBox::Save, question.keepLabel) : cancel);
    box->setEscapeButton(cancel);
    // The answer is acted on once the box has gone, since it may open another dialog or close the window.
    QObject::connect(
        box, &QDialog::finished, parent,
        [box, question](int answer) {
            box->deleteLater();
            if (answer == QMessageBox::Save) question.keep();
            if (answer == QMessageBox::Discard) question.discard();
        },
        Qt::QueuedConnection);
    box->open();
}

}  // namespace texelscope
