#include "ui/Application.h"

#include "core/base/Stopwatch.h"
#include "core/io/Replacement.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/Picture.h"
#include "ui/MainWindow.h"
#include "ui/Termination.h"

#include "core/base/Waiting.h"
#include "core/view/Wording.h"
#include "ui/style/Styling.h"
#include <QApplication>
#include <QProcess>
#include <QProgressBar>
#include <QProxyStyle>
#include <QSessionManager>
#include <QStatusBar>
#include <clocale>

namespace texelscope {
namespace {

/// The system's own time of a process counts from its fork, and so includes whatever ran before an exec.
const Stopwatch sinceProgramLoaded;

/// Qt gives the C library the user's locale, in which the libraries that read files would take 0.65 for 0.
/// This runs at the end of the start of any Qt application. Qt's own controls do not use the C library's
/// locale.
void keepDecimalPoints() {
    std::setlocale(LC_NUMERIC, "C");  // NOLINT(concurrency-mt-unsafe): Qt has just made the same call.
}
Q_COREAPP_STARTUP_FUNCTION(keepDecimalPoints)

class QuietStyle final : public QProxyStyle {
public:
    QuietStyle() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText) return 0;
        if (hint == SH_UnderlineShortcut)
            return QApplication::queryKeyboardModifiers().testFlag(Qt::AltModifier) ? 1 : 0;
        if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
};

/// Qt aborts when it finds no display, and blames its own installation.
void exitWithoutDisplay(QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*text*/) {
    if (type != QtFatalMsg) return;
    std::fputs("texelscope: the window needs a display, and none could be opened. Set DISPLAY, or use a "
               "command: see texelscope --help.\n",
               stderr);
    std::_Exit(2);
}

void runUntilFinal(Workbench& bench) {
    // One quiet pass of the event loop is not enough: a result that has just arrived may ask for more in the
    // next.
    for (int idlePolls = 0; idlePolls < 3;) {
        QEventLoop loop;
        QTimer::singleShot(5, &loop, &QEventLoop::quit);
        loop.exec();
        idlePolls = bench.jobs.running().empty() ? idlePolls + 1 : 0;
    }
}

ScreenshotReport takeScreenshot(Workbench& bench, MainWindow& window, const std::filesystem::path& path) {
    ScreenshotReport report;
    const QObject connections;
    const auto noteFirst = [&] {
        if (!report.firstSliceMilliseconds) report.firstSliceMilliseconds = sinceProgramLoaded.milliseconds();
    };
    QObject::connect(&window.views(), &ViewArea::paintedSlice, &connections, noteFirst);
    QObject::connect(&bench.volumeRenderer, &VolumeRenderer::rendered, &connections, [&] {
        if (!bench.renderer.isInUse()) noteFirst();
    });
    runUntilFinal(bench);
    bench.hardware.sampleMemory();
    runUntilFinal(bench);
    // The status bar notices a moment later that the work has ended.
    while (window.statusBar()->findChild<QProgressBar*>()->isVisible()) runUntilFinal(bench);
    for (const Message& message : bench.messages.all()) {
        if (message.severity == Severity::Error) throw Error(message.text.toStdString());
        report.warnings.push_back(message.text.toStdString());
    }

    savePng(window.grab().toImage(), path);
    report.backend = bench.hardware.state().value_or(Hardware::State()).inUse.name;
    report.display =
        bench.volumeRenderer.report().value_or(bench.renderer.report().value_or(Renderer::Report())).path;
    return report;
}

}  // namespace

void prepareGraphics() {
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
}

void prepareAppearance() {
    QApplication::setApplicationName("Texelscope");
    QApplication::setDesktopFileName("org.texelscope.Texelscope");
    QApplication::setStyle(new QuietStyle);
    QApplication::setWindowIcon(QIcon(":/texelscope.svg"));
    applyTheme(Shade::Dark);
}

std::optional<ScreenshotReport> runWindow(Engine& engine, const Launch& launch) {
    if (launch.screenshot) requireReplaceable(*launch.screenshot, launch.replaceScreenshot, launch.paths);
    prepareGraphics();
    std::string name = "texelscope";
    std::array<char*, 2> arguments{name.data()};
    int count = 1;
    qInstallMessageHandler(exitWithoutDisplay);
    const QApplication application(count, arguments.data());
    qInstallMessageHandler(nullptr);

    std::optional<Termination> termination;
    if (!launch.screenshot) termination.emplace();
    Workbench bench(engine, launch.display, !launch.screenshot);
    bench.loader.open(launch.paths, launch.opening, launch.view);
    prepareAppearance();
    MainWindow window(bench);
    if (launch.size) {
        window.setWindowState(Qt::WindowNoState);
        window.resize(launch.size->first, launch.size->second);
    }
    window.show();
    if (launch.screenshot) {
        QObject::connect(
            &bench.loader, &Loader::needsRawLayout, &window, [&](const std::filesystem::path& path) {
                bench.messages.post(
                    {Severity::Error, QString::fromStdString(path.string()) +
                                          QObject::tr(": it has no header. Add --raw TYPE:XxYxZ.")});
            });
        return takeScreenshot(bench, window, *launch.screenshot);
    }
    const auto restart = [&] {
        const std::exception_ptr failure = failureOf([&] {
            const std::filesystem::path state = bench.autosave.saveForRestart();
            if (QProcess::startDetached(QApplication::applicationFilePath(), {"--new-window", qtPath(state)}))
                window.closeWithoutAsking();
        });
        if (failure) bench.messages.post({Severity::Error, textOf(failure)});
    };
    QObject::connect(&bench.recovery, &Recovery::restartAsked, &window,
                     [&] { bench.quitting.confirmRestart(restart); });
    QObject::connect(&*termination, &Termination::requested, &window, [&] {
        bench.autosave.leaveUnsavedWork();
        QApplication::exit();
    });
    // A logout may take the display away, and then ends the process without a signal.
    QObject::connect(&application, &QApplication::commitDataRequest, &window,
                     [&] { bench.autosave.saveNow(); });
    QObject::connect(&bench.live, &LiveItems::attentionAsked, &window, [&] {
        window.setWindowState(window.windowState() & ~Qt::WindowMinimized);
        window.raise();
        window.activateWindow();
    });
    bench.live.listen(launch.socket);
    bench.autosave.start();
    QApplication::exec();
    abandonRequests();
    return std::nullopt;
}

}  // namespace texelscope
