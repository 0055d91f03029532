#pragma once

#include "tests/support/Fixtures.h"
#include "ui/MainWindow.h"

#include "core/display/Presenter.h"
#include <QtWidgets>

namespace texelscope::test {

/// The real window, and a user's hands and eyes. Whatever acts also waits for the result.
class Driver {
public:
    explicit Driver(const EngineOptions& options = engineOptions(),
                    DisplayPath display = DisplayPath::Interop, bool remembers = false);

    /// Waits until no job is left.
    void settle();
    /// Runs a script that has the package and a strict `show`, waits for the window, and returns what it
    /// printed.
    QString runClient(const QString& script);

    void drop(const QStringList& paths);
    void press(const QKeySequence& keys);
    void choose(const QString& menuItem);
    void type(const QString& field, const QString& text);
    void pick(const QString& box, const QString& choice);
    /// Gives a name to the dialog that asks for a file.
    void answerDialog(const QString& name);
    /// Starts to export the current item, and does not wait.
    void exportCurrent(const std::filesystem::path& path) { bench.exporter.exportItem(item(), path); }
    void overlay(const QString& item);
    /// Brings a panel's tab to the front.
    void raise(const QString& dock);
    void closePanel(const QString& dock);

    /// By its accessible name, in any open window.
    template <class Widget>
    Widget& find(const QString& name) const {
        for (Widget* widget : window.findChildren<Widget*>())
            if (widget->accessibleName() == name && !widget->isHidden() &&
                !widget->parentWidget()->isHidden())
                return *widget;
        throw std::runtime_error("no widget is called " + name.toStdString());
    }

    QString label(const QString& name) const;
    QString table(const QString& name) const;
    QString messages() const;

    const Item& item() const;
    SliceCanvas& canvas(int axis) const { return window.views().pane(axis).canvas(); }

    /// Where the centre of a texel is, in the pane across an axis.
    QPoint pointOf(const Index3& texel, int axis = 2) const;
    QColor colourOf(const Index3& texel, int axis = 2) const;

    QColor colourAt(const QPoint& point, int axis = 2) const;
    /// Takes the mouse out of the views.
    void leave();
    void hover(const QPoint& point, int axis = 2);
    void drag(QWidget& widget, Qt::MouseButton button, const QPoint& from, const QPoint& to);
    void turnWheel(const QPoint& point, int notches, Qt::KeyboardModifiers modifiers = {});

    Engine engine;
    Workbench bench;
    MainWindow window{bench};
};

}  // namespace texelscope::test
