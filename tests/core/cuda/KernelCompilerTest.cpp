#include "core/cuda/filters/user/KernelCompiler.h"
#include "core/engine/steps/Filters.h"
#include "tests/support/Fixtures.h"

#include <QDir>

namespace texelscope::test {

/// Tests the compilation of users' kernels, for which NVRTC needs no GPU.
class KernelCompilerTest : public QObject {
    Q_OBJECT

    static QString complaintAbout(std::string_view text) {
        writeFile("my.cu", text);
        return errorFrom([] { cuda::compileKernel(*kernelFilterFrom("my.cu")->kernel, {90, 13000}); });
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

    void theCompilerSuitsTheGpuAndItsDriver() {
        const std::vector<cuda::CompilerAbilities> compilers{{13000, {75, 90, 120}}, {12040, {50, 75, 90}}};
        const auto chosen = [](std::span<const cuda::CompilerAbilities> among,
                               const cuda::KernelTarget& target) {
            const auto choice = cuda::chooseCompiler(among, target);
            return choice ? std::pair(among[choice->compiler].version, choice->capability) : std::pair(0, 0);
        };
        QCOMPARE(chosen(compilers, {90, 13000}), std::pair(13000, 90));
        QCOMPARE(chosen(compilers, {90, 12020}), std::pair(12040, 90));
        QCOMPARE(chosen(compilers, {120, 12080}), std::pair(12040, 90));
        QCOMPARE(chosen(compilers, {120, 12020}), std::pair(0, 0));
        QCOMPARE(chosen(std::span(compilers).first(1), {90, 12080}), std::pair(0, 0));
    }

    void aGpuThatIsNewerThanTheCompilerGetsPtx() {
        writeFile("my.cu", "__device__ float texel(int3 at, const Sampler& image) { return image(at); }");
        VERIFY_CONTAINS(
            QString::fromStdString(cuda::compileKernel(*kernelFilterFrom("my.cu")->kernel, {990, 99000})),
            ".entry texelscopeKernel");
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
