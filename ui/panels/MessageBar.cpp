#include "ui/panels/MessageBar.h"

#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include <QPushButton>
#include <QRegularExpression>
#include <QTimer>

#include "ui/style/Styling.h"
#include <QPlainTextEdit>
#include <ranges>

namespace texelscope {

QString withWindowAdvice(QString message) {
    static const std::vector<std::pair<QRegularExpression, QString>> rewordings{
        {QRegularExpression(R"(others get names from --with or as=\.)"),
         MessageBar::tr("open items and earlier steps are offered as you type.")},
        {QRegularExpression(R"(as with the steps regrid:\S+ \S+)"), MessageBar::tr("with a Regrid step.")},
        {QRegularExpression(R"(the step resample:spacing=(\S*\w)?)"),
         MessageBar::tr("a Resample step with a spacing")},
        {QRegularExpression("Give (it|that with) --spacing( and --unit)?"),
         MessageBar::tr("Set that in the Info panel")},
        {QRegularExpression("give --spacing to"), MessageBar::tr("set a spacing in the Info panel to")},
        {QRegularExpression(R"( --keep-metadata copies what the format can hold\.)"), {}}};
    for (const auto& [advice, reworded] : rewordings) message.replace(advice, reworded);
    return message;
}

MessageBar::MessageBar(Messages& messages) : m_messages(&messages) {
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    m_update.setSingleShot(true);
    connect(&m_update, &QTimer::timeout, this, &MessageBar::showMessages);
    connect(&messages, &Messages::changed, &m_update, qOverload<>(&QTimer::start));
    hide();
}

void MessageBar::showMessages() {
    constexpr std::size_t mostRows = 3;
    constexpr std::ptrdiff_t fewestFolded = 3;
    const std::vector<Message>& all = m_messages->all();
    std::vector<std::vector<Message>> rows;
    for (const Message& message : all | std::views::reverse) {
        const bool folds =
            !message.kind.isEmpty() && std::ranges::count(all, message.kind, &Message::kind) >= fewestFolded;
        const auto same =
            std::ranges::find(rows, message.kind, [](const auto& row) { return row.front().kind; });
        (folds && same != rows.end() ? *same : rows.emplace_back()).push_back(message);
    }
    rows.resize(std::min(rows.size(), mostRows));
    clearLayout(*layout());
    for (const std::vector<Message>& row : rows | std::views::reverse) layout()->addWidget(makeRow(row));
    setVisible(!all.empty());
}

void MessageBar::showAll(const QStringList& texts) {
    auto* const box = new QPlainTextEdit(texts.join('\n'), window());
    describe(*box, tr("Folded messages"), tr("All messages of this kind"));
    box->setWindowFlag(Qt::Dialog);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setWindowTitle(tr("%1 messages").arg(texts.size()));
    box->setReadOnly(true);
    box->resize(720, 360);
    box->show();
}

QWidget* MessageBar::makeRow(const std::vector<Message>& folded) {
    const Message& message = folded.front();
    QStringList texts;
    for (const Message& each : folded | std::views::reverse) texts << each.text;
    auto* const frame = new QFrame;
    frame->setObjectName("message");
    auto* const line = new QHBoxLayout(frame);
    line->setContentsMargins(10, 6, 6, 6);
    line->setSpacing(10);

    const std::array signs{icon("info-circle-fill", &Theme::accent),
                           icon("exclamation-triangle-fill", &Theme::warning),
                           icon("exclamation-octagon-fill", &Theme::error)};
    auto* const sign = new QLabel;
    sign->setPixmap(
        signs.at(static_cast<std::size_t>(message.severity)).pixmap({16, 16}, devicePixelRatio()));
    line->addWidget(sign);

    QLabel* const text = paragraph(withWindowAdvice(message.text).left(1000));
    text->setProperty("quiet", false);
    text->setAccessibleName(tr("Message"));
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    line->addWidget(text, 1);

    if (texts.size() > 1) {
        const QString more = tr("and %1 more").arg(texts.size() - 1);
        auto* const button = described(new QPushButton(more), more, tr("Show all messages of this kind"));
        button->setFlat(true);
        connect(button, &QPushButton::clicked, this, [this, texts] { showAll(texts); });
        line->addWidget(button);
    }
    const auto dismiss = [this, texts] {
        for (const QString& each : texts) m_messages->dismiss(each);
    };
    const auto addButton = [&](const QString& label, const std::function<void()>& act) {
        auto* const button = described(new QPushButton(label), label, label);
        connect(button, &QPushButton::clicked, this,
                [this, own = message.text] { m_messages->dismiss(own); });
        connect(button, &QPushButton::clicked, this, act);
        line->addWidget(button);
    };
    if (message.remedy) addButton(message.remedyLabel, message.remedy);
    if (message.alternative) addButton(message.alternativeLabel, message.alternative);
    QToolButton* const close =
        iconButton("x-lg", tr("Dismiss"), tr("Dismiss this message (Esc dismisses all)"));
    connect(close, &QToolButton::clicked, this, dismiss);
    line->addWidget(close);
    if (message.severity == Severity::Notice)
        QTimer::singleShot(std::chrono::seconds(message.lingers ? 60 : 6), frame, dismiss);
    return frame;
}

}  // namespace texelscope
