#include "tests/support/Driver.h"

namespace texelscope::test {

/// Drives a real gdb against the window, and on a GPU a real cuda-gdb.
class DebuggerTest : public QObject {
    Q_OBJECT

    /// Runs commands at the program's first stop, in the frame of its variables, and returns all that is
    /// printed.
    static QString debug(Driver& driver, const QStringList& commands) {
        const QString folder = QCoreApplication::applicationDirPath();
        QStringList arguments{"-batch", "-nx", "-iex", "set debuginfod enabled off"};
        for (const QString& command :
             QStringList{"source " + folder + "/../share/texelscope/gdb/texelscope-gdb.py", "break stop",
                         "run", "finish"} +
                 commands)
            arguments << "-ex" << command;
        QProcess debugger;
        debugger.setProcessChannelMode(QProcess::MergedChannels);
        debugger.start(qEnvironmentVariable("TEXELSCOPE_GDB", onGpu() ? "cuda-gdb" : "gdb"),
                       arguments << folder +
                                        (onGpu() ? "/texelscope_debugged_kernel" : "/texelscope_debugged"));
        if (!debugger.waitForStarted()) throw std::runtime_error("the debugger is not installed");
        while (debugger.state() != QProcess::NotRunning) QTest::qWait(20);
        driver.settle();
        return debugger.readAll();
    }

    /// The names of the items that differ from the arrays of a Python dict.
    static QString differing(const QString& expected) {
        return withPackage("ramp = np.arange(35, dtype='f4').reshape(5, 7)\nfor name, expected in " +
                           expected + R"(.items():
    got = texelscope.fetch(name) if name in texelscope.items() else np.zeros(0)
    if got.dtype != expected.dtype or not np.array_equal(got, expected): print(name))");
    }

private Q_SLOTS:
    void eachKindOfBufferIsShownExactly() {
        Driver driver;
        driver.bench.live.listen();
        if (onGpu()) {
            const QString said =
                debug(driver, {"texelscope show values 4096x4096",
                               "texelscope show pitched 100x30 pitch=pitch", "texelscope show onHost",
                               "texelscope show pitched 100x3000000 pitch=pitch name=long"});
            const QString wrong =
                differing("{'values': np.add.outer(2 * np.r_[:4096], np.r_[:4096]).astype('f4'), 'onHost': "
                          "np.int32([1, 2, 3]),"
                          " 'pitched': np.add.outer(2 * np.r_[:30], np.r_[:100]).astype('f4')}");
            QVERIFY2(wrong.isEmpty(), qPrintable(wrong + said));
            VERIFY_CONTAINS(said, "its size is too large");
            return;
        }
        QStringList commands;
        for (const char* arguments :
             {"pointer 7x5", "ramp width,height", "pointer + 8 3x2 pitch=width*4 name=inner",
              "(void*) pointer 35 type=float32 name=untyped", "colours", "waves", "small", "owned 1",
              "large 4096x4096", "part", "typed", "mapped", "matrix", "&fixed", "block", "grid"})
            commands << QString("texelscope show ") + arguments;
        commands.insert(
            0,
            "python texelscope = __import__('texelscope.debugger').debugger; texelscope.add_type('.*::Grid')("
            "lambda grid: texelscope.Buffer(grid['cells']['_M_impl']['_M_start'], (int(grid['side']),) * "
            "2))");
        const QString said = debug(driver, commands);
        const QString wrong =
            differing("{'pointer': ramp, 'ramp': ramp, 'inner': ramp[1:3, 1:4], 'untyped': ramp.ravel(), "
                      "'colours': np.uint8([[1, 2, 3], [4, 5, 6]]),"
                      " 'waves': np.array([1 + 2j, 3 - 4j]), 'small': np.int8([-1, 2, -3]), 'owned': "
                      "np.array([2.5]), 'large': np.full((4096, 4096), 3, 'f4'),"
                      " 'part': np.arange(105, dtype='u2').reshape(5, 7, 3)[2:5, 1:5], 'typed': ramp, "
                      "'mapped': ramp, 'matrix': ramp.astype('f8'),"
                      " '&fixed': ramp[:3, :3], 'block': ramp[1:4, 2:6].astype('f8'), 'grid': np.int16([[1, "
                      "2], [3, 4]])}");
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong + said));
        const Item& part = *std::ranges::find(driver.bench.document.items(), "part",
                                              [](const Item& item) { return item.original->name; });
        QCOMPARE(part.shownChannels(), (std::vector{2, 1, 0}));
        QCOMPARE(driver.messages(), "");
    }

    void aWatchRefreshesAtEveryStopAndMistakesAreMessages() {
        if (onGpu()) QSKIP("These commands are the same in cuda-gdb.");
        Driver driver;
        driver.bench.live.listen();
        const QString said = debug(driver, {"texelscope show pointer",
                                            "texelscope show (float*)0 4x4",
                                            "texelscope show (float*)64 4x4",
                                            "texelscope show pointer 100000x100000",
                                            "texelscope show pointer 9000x9000",
                                            "texelscope show pointer -1x4",
                                            "texelscope show ramp 8x5",
                                            "texelscope show none",
                                            "texelscope show nothing",
                                            "texelscope show (float*)malloc(16) 4",
                                            "texelscope show pointer 7x5 pitch=7",
                                            "texelscope show ramp 7x5",
                                            "texelscope watch",
                                            "continue",
                                            "finish",
                                            "continue",
                                            "finish",
                                            "texelscope unwatch",
                                            "continue",
                                            "finish"});
        for (const char* message :
             {"a pointer needs a size", "its pointer is null", "its pointer is not valid", "the limit is 4",
              "its size is too large", "numbers above 0", "35 elements, which are too few", "it is empty",
              "No symbol \"nothing\"", "would run the program's code", "a pitch counts bytes"})
            VERIFY_CONTAINS(said, message);
        QVERIFY2(!said.contains("Python Exception"), qPrintable(said));
        QCOMPARE(differing("{'ramp': 4 * ramp}"), "");
        QCOMPARE(driver.bench.document.rowCount(), 1);
    }
};

const bool debuggerTestRegistered = registerTest<DebuggerTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "DebuggerTest.moc"
