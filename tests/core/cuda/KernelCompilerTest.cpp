#include "core/cuda/filters/KernelCompiler.h"
#include "core/engine/steps/Filters.h"
#include "tests/support/Fixtures.h"

#include <QDir>

namespace texelscope::test {

/// Tests the compilation of users' kernels, for which NVRTC needs no GPU.
class KernelCompilerTest : public QObject {
    Q_OBJECT

    static QString complaintAbout(std::string_view text) {
        writeFile("my.cu", text);
        return errorFrom([] { cuda::compileKernel(*kernelFilterFrom("my.cu")->kernel, 90); });
    }

private Q_SLOTS:
    void theExamplesCompile() {
        const QFileInfoList examples = QDir(":/kernels").entryInfoList();
        QCOMPARE(examples.size(), 3);
        for (const QFileInfo& example : examples) {
            QFile file(example.filePath());
            QVERIFY(file.open(QIODevice::ReadOnly));
            QCOMPARE(complaintAbout(file.readAll().toStdString()), "");
        }
    }

    void anErrorHasItsLineNumberEvenInAFileFromWindows() {
        VERIFY_CONTAINS(complaintAbout("\xef\xbb\xbfPARAMETER(gain, 1, 0, 2);\r\n__device__ float texel(int3 "
                                       "at, const Sampler& image) {\r\n"
                                       "    return gian;\r\n}"),
                        "my.cu(3): error: identifier \"gian\" is undefined");
        VERIFY_CONTAINS(complaintAbout("// Nothing."), "texel(int3 at, const Sampler& image)");
        VERIFY_CONTAINS(complaintAbout("\n/* PARAMETER(a)\n*/ PARAMETER(gain, 5, 0, 2);"),
                        "line 3: gain should start between");
    }
};

const bool kernelCompilerTestRegistered = registerTest<KernelCompilerTest>(Runs::Once);

}  // namespace texelscope::test

#include "KernelCompilerTest.moc"
