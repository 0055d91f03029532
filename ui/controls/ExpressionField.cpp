#include "ui/controls/ExpressionField.h"

#include "core/engine/steps/Expression.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QStringListModel>
#include <QStyledItemDelegate>
#include <QTextCharFormat>

namespace texelscope {
namespace {

/// A fault's message without its start, which quotes the expression to show the place in a terminal.
std::string_view causeOf(const ExpressionError& error, std::string_view expression) {
    const std::string place = ExpressionError(expression, error.offset, error.length, {}).what();
    const std::string_view message = error.what();
    return message.starts_with(place) ? message.substr(place.size()) : message;
}

/// Capitalises a message, unless its first word is the name of an image.
QString sentenceOf(std::string_view message, const std::vector<std::string>& names) {
    const std::string_view first = message.substr(0, message.find(' '));
    const bool isName = first == "v" || std::ranges::find(names, first) != names.end();
    return isName ? qt(message) : capitalised(qt(message));
}

}  // namespace

ExpressionField::ExpressionField(const QString& name, const QString& tip, Take take, ListNames listNames)
    : m_take(std::move(take)), m_listNames(std::move(listNames)), m_words(new QStringListModel(this)),
      m_completer(new QCompleter(m_words, this)) {
    constexpr int pauseMilliseconds = 400;
    describe(*this, name, tip);
    m_completer->setWidget(this);
    m_completer->setModelSorting(QCompleter::CaseSensitivelySortedModel);
    m_completer->popup()->setObjectName("completions");
    // The completer's own delegate ignores the style sheet.
    m_completer->popup()->setItemDelegate(new QStyledItemDelegate(this));
    m_pause.setSingleShot(true);
    m_pause.setInterval(pauseMilliseconds);
    connect(&m_pause, &QTimer::timeout, this, &ExpressionField::apply);
    connect(m_completer, qOverload<const QString&>(&QCompleter::activated), this, &ExpressionField::complete);
    connect(this, &QLineEdit::textEdited, this, [this] {
        m_pause.start();
        offerCompletions();
    });
    connect(this, &QLineEdit::editingFinished, this, [this] {
        apply();
        m_isInRun = false;
    });
}

void ExpressionField::showExpression(const QString& expression) {
    if (std::exchange(m_inEffect, expression) == expression || m_isApplying) return;
    m_pause.stop();
    m_isInRun = false;
    setText(expression);
    underline(0, 0);
    Q_EMIT faultChanged({});
}

bool ExpressionField::event(QEvent* event) {
    if (event->type() == QEvent::KeyPress && takesCompletionKey(dynamic_cast<QKeyEvent&>(*event)))
        return true;
    return QLineEdit::event(event);
}

/// Tab takes the chosen completion or else the first, and Return takes only one that was chosen.
bool ExpressionField::takesCompletionKey(QKeyEvent& key) {
    QAbstractItemView& popup = *m_completer->popup();
    const bool isReturn = key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter;
    if (!popup.isVisible() || (!isReturn && key.key() != Qt::Key_Tab)) return false;
    const QModelIndex chosen = popup.selectionModel()->hasSelection() ? popup.currentIndex() : QModelIndex();
    const QString word = (chosen.isValid() ? chosen : popup.model()->index(0, 0)).data().toString();
    popup.hide();
    if (isReturn && !chosen.isValid()) return false;
    complete(word);
    key.accept();
    return true;
}

QString ExpressionField::wordBeforeCursor() const {
    static const QRegularExpression word(R"((?<![\w.])[A-Za-z_]\w*$)");
    return word.match(text().left(cursorPosition())).captured();
}

void ExpressionField::offerCompletions() {
    const QString word = wordBeforeCursor();
    if (!word.isEmpty() && !m_completer->popup()->isVisible()) {
        QStringList words;
        for (const std::string& known : expressionWords()) words << qt(known);
        for (const std::string& image : m_listNames()) words << qt(image);
        words.sort();
        words.removeDuplicates();
        m_words->setStringList(words);
    }
    m_completer->setCompletionPrefix(word);
    const int count = word.isEmpty() ? 0 : m_completer->completionCount();
    if (count > 1 || (count == 1 && m_completer->currentCompletion() != word))
        m_completer->complete();
    else
        m_completer->popup()->hide();
}

void ExpressionField::complete(const QString& word) {
    const auto typed = static_cast<int>(wordBeforeCursor().size());
    setSelection(cursorPosition() - typed, typed);
    insert(word);
    m_completer->popup()->hide();
}

void ExpressionField::apply() {
    m_pause.stop();
    const QString expression = text().trimmed();
    const std::string bytes = expression.toStdString();
    const QString before = m_inEffect;
    QString fault;
    underline(0, 0);
    m_isApplying = true;
    try {
        m_take(bytes, m_isInRun);
    } catch (const ExpressionError& error) {
        const auto lettersIn = [&](std::size_t count) {
            return qt(std::string_view(bytes).substr(0, count)).size();
        };
        // What is missing at the end is marked on the last letter.
        const qsizetype start =
            std::min(lettersIn(error.offset), std::max<qsizetype>(expression.size() - 1, 0));
        underline(text().indexOf(expression) + start,
                  std::max<qsizetype>(lettersIn(error.offset + error.length) - start, 1));
        fault = sentenceOf(causeOf(error, bytes), m_listNames());
    } catch (const Error& error) {
        fault = sentenceOf(error.what(), m_listNames());
    }
    m_isApplying = false;
    m_isInRun = m_isInRun || m_inEffect != before;
    if (!fault.isEmpty() && m_completer->popup()->isVisible()) {
        // Half a name is no fault while its completions are on offer.
        fault.clear();
        underline(0, 0);
        m_pause.start();
    }
    Q_EMIT faultChanged(fault);
}

/// A line edit takes formats only from an input method, which counts from the cursor.
void ExpressionField::underline(qsizetype start, qsizetype length) {
    QTextCharFormat format;
    format.setForeground(theme().error);
    format.setUnderlineColor(theme().error);
    format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    QList<QInputMethodEvent::Attribute> attributes;
    if (length > 0)
        attributes.emplace_back(QInputMethodEvent::TextFormat, static_cast<int>(start) - cursorPosition(),
                                static_cast<int>(length), format);
    QInputMethodEvent formatting({}, attributes);
    QCoreApplication::sendEvent(this, &formatting);
    update();
}

}  // namespace texelscope
