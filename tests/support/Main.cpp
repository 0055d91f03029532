#include "tests/support/Registry.h"
#ifdef QT_WIDGETS_LIB
#include "ui/Application.h"

#include <QApplication>
#endif

#include <QDir>
#include <QGuiApplication>
#include <QSettings>
#include <QTemporaryDir>
#include <fmt/core.h>
#include <tbb/global_control.h>

// Usage: texelscope_tests [CLASS|all] [cpu|cuda|all] [Qt Test's own arguments]

namespace texelscope::test {
namespace {

struct Registered {
    QString name;
    QObject* (*make)();
    Runs runs;
};

std::vector<Registered>& registry() {
    static std::vector<Registered> tests;
    return tests;
}

BackendKind& backendUnderTest() {
    static BackendKind kind = BackendKind::Cpu;
    return kind;
}

struct Outcomes {
    int passed = 0;
    int failed = 0;
    int skipped = 0;
};

void runOne(const Registered& test, BackendKind kind, const QStringList& arguments, Outcomes& outcomes) {
    if (const std::string reason = kind == BackendKind::Cuda ? describeDevices().reason : "";
        !reason.empty()) {
        const bool required = qEnvironmentVariable("TEXELSCOPE_REQUIRE_GPU") == "1";
        fmt::print("{}: {} needs a GPU. {}\n", required ? "FAIL" : "SKIP", test.name.toStdString(), reason);
        ++(required ? outcomes.failed : outcomes.skipped);
        return;
    }
    // Each class works in an empty folder of its own, which also takes the settings.
    const QTemporaryDir folder;
    QDir::setCurrent(folder.path());
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"})
        qputenv(variable, folder.path().toUtf8());
    qputenv("TEXELSCOPE_SOCKET", folder.filePath("link").toUtf8());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.path());
    backendUnderTest() = kind;
    const std::unique_ptr<QObject> object(test.make());
    ++(QTest::qExec(object.get(), arguments) == 0 ? outcomes.passed : outcomes.failed);
    QDir::setCurrent(QDir::rootPath());
}

int runTests(const QStringList& arguments) {
    const auto wanted = [&](int position, const QString& name) {
        return arguments.value(position, "all") == "all" || arguments[position] == name;
    };
    const QStringList forQt = arguments.first(1) + arguments.mid(3);
    Outcomes outcomes;
    for (const Registered& test : registry()) {
        if (!wanted(1, test.name)) continue;
        if (test.runs != Runs::OnGpu && wanted(2, "cpu")) runOne(test, BackendKind::Cpu, forQt, outcomes);
        if (test.runs != Runs::Once && wanted(2, "cuda")) runOne(test, BackendKind::Cuda, forQt, outcomes);
    }
    fmt::print("Classes: {} passed, {} failed, {} skipped\n", outcomes.passed, outcomes.failed,
               outcomes.skipped);
    constexpr int skipStatus = 77;
    if (outcomes.failed > 0 || outcomes.passed + outcomes.skipped == 0) return 1;
    return outcomes.passed == 0 ? skipStatus : 0;
}

}  // namespace

bool registerTest(const QMetaObject& type, QObject* (*make)(), Runs runs) noexcept {
    registry().push_back({QString(type.className()).section("::", -1), make, runs});
    return true;
}

EngineOptions engineOptions() {
    return {.backend = {backendUnderTest()}};
}
bool onGpu() {
    return backendUnderTest() == BackendKind::Cuda;
}

}  // namespace texelscope::test

int main(int count, char** arguments) {
#ifdef QT_WIDGETS_LIB
    texelscope::prepareGraphics();
    const QApplication application(count, arguments);
    texelscope::prepareAppearance();
#else
    const QGuiApplication application(count, arguments);
#endif
#ifdef __has_feature
#if __has_feature(thread_sanitizer)
    // The sanitiser cannot see how the packaged oneTBB orders its tasks, so it is left with our own threads.
    const tbb::global_control alone(tbb::global_control::max_allowed_parallelism, 1);
#endif
#endif
    return texelscope::test::runTests(QCoreApplication::arguments());
}
