#include "tests/support/Driver.h"

#include "ui/controls/FactTable.h"

#include <QApplication>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>

namespace texelscope::test {

namespace {

EngineOptions interactive(EngineOptions options) {
    options.isInteractive = true;
    return options;
}

}  // namespace

Driver::Driver(const EngineOptions& options, DisplayPath display, bool remembers)
    : engine(interactive(options)), bench(engine, display, remembers) {
    window.resize(1366, 768);
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window, 30'000)) throw std::runtime_error("the window did not appear");
    settle();
}

void Driver::settle() {
    int idlePolls = 0;
    const auto isQuiet = [&] {
        idlePolls = bench.jobs.running().empty() ? idlePolls + 1 : 0;
        return idlePolls > 3;
    };
    if (!QTest::qWaitFor(isQuiet, 120'000)) throw std::runtime_error("the window's jobs did not end");
}

QString Driver::runClient(const QString& script) {
    const QString said =
        withPackage("import functools\nshow = functools.partial(texelscope.show, strict=True)\n" + script);
    QTest::qWait(40);
    settle();
    return said;
}

void Driver::drop(const QStringList& paths) {
    QList<QUrl> urls;
    for (const QString& path : paths)
        urls << (path.contains("://") ? QUrl(path) : QUrl::fromLocalFile(QDir().absoluteFilePath(path)));
    QMimeData data;
    data.setUrls(urls);
    // Sent to the native window, so that Qt finds the widget as it would for a real drop.
    const QPoint middle = window.rect().center();
    QDragEnterEvent enter(middle, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(window.windowHandle(), &enter);
    QDropEvent dropped(middle, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(window.windowHandle(), &dropped);
    if (!dropped.isAccepted() || dropped.dropAction() != Qt::CopyAction)
        throw std::runtime_error("the drop was not taken as a copy");
    settle();
}

void Driver::press(const QKeySequence& keys) {
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window)) throw std::runtime_error("the window is not active");
    QTest::keySequence(window.windowHandle(), keys);
    settle();
}

void Driver::choose(const QString& menuItem) {
    const QList<QAction*> actions = window.findChildren<QAction*>();
    const auto found = std::ranges::find(actions, menuItem,
                                         [](const QAction* action) { return action->text().remove('&'); });
    if (found == actions.end() || !(*found)->isEnabled())
        throw std::runtime_error("no menu offers " + menuItem.toStdString());
    (*found)->trigger();
    settle();
}

void Driver::type(const QString& field, const QString& text) {
    auto& edit = find<QLineEdit>(field);
    edit.selectAll();
    QTest::keyClicks(&edit, text);
    QTest::keyClick(&edit, Qt::Key_Return);
    settle();
}

void Driver::pick(const QString& box, const QString& choice) {
    auto& choices = find<QComboBox>(box);
    if (choices.findText(choice) < 0 || !choices.isEnabled())
        throw std::runtime_error(box.toStdString() + " does not offer " + choice.toStdString());
    choices.setCurrentText(choice);
    Q_EMIT choices.activated(choices.currentIndex());
    settle();
}

void Driver::answerDialog(const QString& name) {
    auto* const dialog = window.findChild<QFileDialog*>();
    if (dialog == nullptr) throw std::runtime_error("no dialog asks for a file");
    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(QDir().absoluteFilePath(name));
    static_cast<QDialog*>(dialog)->accept();
    settle();
}

void Driver::overlay(const QString& item) {
    Q_EMIT window.findChild<QMenu*>("otherItems")->aboutToShow();
    for (QAction* const action : window.findChild<QMenu*>("otherItems")->actions()) {
        if (action->text().remove('&') != item) continue;
        action->trigger();
        settle();
        return;
    }
    throw std::runtime_error("no item to lay over is called " + item.toStdString());
}

void Driver::closePanel(const QString& dock) {
    QAction* const action = window.findChild<QDockWidget*>(dock)->toggleViewAction();
    if (action->isChecked()) action->trigger();
    settle();
}

void Driver::raise(const QString& dock) {
    window.findChild<QDockWidget*>(dock)->raise();
    settle();
}

QString Driver::label(const QString& name) const {
    return find<QLabel>(name).text();
}
QString Driver::table(const QString& name) const {
    return find<FactTable>(name).selectedText();
}

QString Driver::messages() const {
    QStringList texts;
    for (const QLabel* text : window.findChildren<QLabel*>())
        if (text->accessibleName() == "Message" && text->isVisible()) texts << text->text();
    return texts.join('\n');
}

const Item& Driver::item() const {
    if (bench.document.current() == nullptr)
        throw std::runtime_error("nothing is on screen. " + messages().toStdString());
    return *bench.document.current();
}

QPoint Driver::pointOf(const Index3& texel, int axis) const {
    return (canvas(axis).layoutOf(item()).currentTile().pixelAt(imagePointOf({}, texel).position) /
            window.devicePixelRatio())
        .toPoint();
}

QColor Driver::colourOf(const Index3& texel, int axis) const {
    return colourAt(pointOf(texel, axis), axis);
}

QColor Driver::colourAt(const QPoint& point, int axis) const {
    return canvas(axis).grabFramebuffer().pixelColor(point * window.devicePixelRatio());
}

void Driver::leave() {
    QEvent event(QEvent::Leave);
    QApplication::sendEvent(&canvas(2), &event);
    settle();
}

void Driver::hover(const QPoint& point, int axis) {
    QMouseEvent move(QEvent::MouseMove, point, canvas(axis).mapToGlobal(point), Qt::NoButton, Qt::NoButton,
                     {});
    QApplication::sendEvent(&canvas(axis), &move);
    settle();
}

void Driver::drag(QWidget& widget, Qt::MouseButton button, const QPoint& from, const QPoint& to) {
    QTest::mousePress(&widget, button, {}, from);
    QMouseEvent move(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, button, {});
    QApplication::sendEvent(&widget, &move);
    QTest::mouseRelease(&widget, button, {}, to);
    settle();
}

void Driver::turnWheel(const QPoint& point, int notches, Qt::KeyboardModifiers modifiers) {
    QWheelEvent wheel(point, canvas(2).mapToGlobal(point), {},
                      {0, notches * QWheelEvent::DefaultDeltasPerStep}, {}, modifiers, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&canvas(2), &wheel);
    settle();
}

}  // namespace texelscope::test
