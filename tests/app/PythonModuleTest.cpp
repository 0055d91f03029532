#include "tests/support/Fixtures.h"

#include <QTest>

namespace texelscope::test {

/// Runs each case of the compiled module in a Python of its own. On a GPU, that needs PyTorch, CuPy and JAX.
class PythonModuleTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void holds_data() {
        const QString cases = resourceText(onGpu() ? "module_gpu_cases.py" : "module_cases.py");
        writeFile("cases.py", cases.toStdString());
        QTest::addColumn<QString>("name");
        for (const QRegularExpressionMatch& match : QRegularExpression("def case_(\\w+)").globalMatch(cases))
            QTest::newRow(qPrintable(match.captured(1))) << match.captured(1);
    }

    void holds() {
        QFETCH(const QString, name);
        QString said;
        try {
            said = withPackage("import cases\ncases.case_" + name + "()\nprint('it holds')");
        } catch (const std::runtime_error& error) {
            QFAIL(error.what());
        }
        QCOMPARE(said, "it holds");
    }
};

const bool pythonModuleTestRegistered = registerTest<PythonModuleTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "PythonModuleTest.moc"
