#pragma once

#include <QLineEdit>
#include <QTimer>

#include <functional>

class QCompleter;
class QStringListModel;

namespace texelscope {

/// A field for an expression, which completes names and applies the text in each pause of the typing. Text
/// that is refused stays in the field, with its fault underlined.
class ExpressionField : public QLineEdit {
    Q_OBJECT

public:
    /// Applies an expression, or throws Error. Its second argument says that a run of typing goes on.
    using Take = std::function<void(const std::string&, bool)>;
    /// Lists the names of the images that the expression could read.
    using ListNames = std::function<std::vector<std::string>()>;

    ExpressionField(const QString& name, const QString& tip, Take take, ListNames listNames);

    /// Shows the expression that is in effect. What the user has typed stays, unless the expression has
    /// changed by other means.
    void showExpression(const QString& expression);

Q_SIGNALS:
    /// The message is empty once the text is sound again.
    void faultChanged(const QString& message);

protected:
    bool event(QEvent* event) override;

private:
    /// The part of a name that lies before the cursor.
    QString wordBeforeCursor() const;
    void offerCompletions();
    void complete(const QString& word);
    bool takesCompletionKey(QKeyEvent& key);
    void apply();
    void underline(qsizetype start, qsizetype length);

    Take m_take;
    ListNames m_listNames;
    QStringListModel* m_words;
    QCompleter* m_completer;
    QTimer m_pause;
    QString m_inEffect;
    bool m_isApplying = false;
    /// An edit of this run of typing has been applied, and the next ones are undone with it.
    bool m_isInRun = false;
};

}  // namespace texelscope
