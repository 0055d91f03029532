#include "ui/views/Welcome.h"

#include "core/io/Open.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace texelscope {

Welcome::Welcome(Preferences& preferences, Loader& loader)
    : m_preferences(&preferences), m_loader(&loader), m_links(new QVBoxLayout) {
    setObjectName("welcome");
    setAttribute(Qt::WA_StyledBackground);

    auto* const logo = new QLabel;
    logo->setPixmap(QIcon(":/texelscope.svg").pixmap(72));
    QLabel* const title = plainLabel(tr("Drop a file or folder here"));
    QFont large = title->font();
    large.setPointSizeF(large.pointSizeF() * 1.7);
    title->setFont(large);
    QStringList names;
    for (const Format& format : formats()) names << qt(format.name);

    auto* const open =
        described(new QPushButton(tr("Open…")), tr("Open"), tr("Choose files to open (Ctrl+O)"));
    open->setDefault(true);
    open->setMinimumWidth(120);
    connect(open, &QPushButton::clicked, this, &Welcome::openAsked);

    QLabel* const kinds = paragraph(tr("%1 and raw data").arg(names.join(", ")));
    kinds->setAlignment(Qt::AlignHCenter);
    kinds->setFixedWidth(26 * fontMetrics().height());
    kinds->setFixedHeight(kinds->heightForWidth(kinds->width()));

    auto* const column = new QVBoxLayout(this);
    column->setSpacing(10);
    column->addStretch(2);
    for (QWidget* widget : std::initializer_list<QWidget*>{logo, title, kinds})
        column->addWidget(widget, 0, Qt::AlignHCenter);
    column->addSpacing(6);
    column->addWidget(open, 0, Qt::AlignHCenter);
    m_links->setSpacing(0);
    column->addLayout(m_links);
    column->addStretch(3);
}

void Welcome::showEvent(QShowEvent* /*event*/) {
    clearLayout(*m_links);
    const auto addHeading = [this](const QString& text) {
        QLabel* const heading = quietLabel(text);
        heading->setContentsMargins(0, 18, 0, 4);
        m_links->addWidget(heading, 0, Qt::AlignHCenter);
    };
    const QStringList recent = m_preferences->recentFiles().mid(0, 5);
    if (!recent.isEmpty()) addHeading(tr("Recent"));
    for (const QString& path : recent) addLink(qt(displayName(stdPath(path))), stdPath(path));
    addHeading(tr("Demos"));
    for (const Demo& demo : demos()) addLink(qt(demo.title), demo.name);
}

void Welcome::addLink(const QString& caption, const std::filesystem::path& path) {
    auto* const link =
        described(new QPushButton(plainCaption(fontMetrics().elidedText(caption, Qt::ElideMiddle, 320))),
                  caption, qtPath(path));
    link->setFlat(true);
    link->setCursor(Qt::PointingHandCursor);
    connect(link, &QPushButton::clicked, this, [this, path] { m_loader->open({path}); });
    m_links->addWidget(link, 0, Qt::AlignHCenter);
}

}  // namespace texelscope
