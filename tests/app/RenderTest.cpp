#include "tests/support/Commands.h"

#include <QImage>

namespace texelscope::test {
namespace {

/// The greatest difference between a picture and what a NumPy expression of `a` gives.
double renderedGap(const QString& arguments, const QString& expected) {
    jsonFrom("render " + arguments + " out.png --force");
    return python(QString(R"(
from PIL import Image
import matplotlib
a = np.load('noise.npy'); seen = np.array(Image.open('out.png').convert('RGB')).astype(float); wanted = np.array(%1, float)
if wanted.ndim == 2: wanted = wanted[..., None]
assert seen.shape[:2] == wanted.shape[:2], seen.shape
print(np.abs(seen - wanted).max())
)")
                      .arg(expected))
        .toDouble();
}

}  // namespace

class RenderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(R"(
random = np.random.default_rng(3)
a = (random.random((17, 22, 31)) ** 6 * 250).astype('u1') + random.integers(0, 5, (17, 22, 31), 'u1'); np.save('noise', a)
np.save('cube', np.resize(a, (20, 20, 20))); np.save('rgba', random.integers(0, 256, (9, 7, 4), 'u1'))
z, y, x = np.mgrid[:40, :40, :40]; np.save('ball', 100 - np.sqrt((x - 12) ** 2 + (y - 25) ** 2 + (z - 20) ** 2).astype('f4'))
)");
    }

    void axisProjectionsEqualNumPys() {
        for (const auto& [view, axis] : {std::pair("z", 0), {"y", 1}, {"x", 2}})
            for (const auto& [mode, function] :
                 {std::pair("mip", "max"), {"minip", "min"}, {"mean", "mean"}}) {
                // Through this range, a grey is its value rounded.
                const double gap =
                    renderedGap(QString("noise.npy --range=-0.5:255.5 --spacing 1x2x5 --view %1 --mode %2")
                                    .arg(view, mode),
                                QString("a.%1(%2)").arg(function).arg(axis));
                QVERIFY2(gap <= (mode == QString("mean") ? 0.5 : 0),
                         qPrintable(QString("%1 %2 %3").arg(view, mode).arg(gap)));
            }
    }

    /// From above, the 3D view of a cube that is zoomed by √3 has a pixel for each texel.
    void projectionsOfThe3dViewEqualNumPysToo() {
        for (const auto& [mode, function] : {std::pair("mip", "max"), {"minip", "min"}, {"mean", "mean"}})
            for (const auto& [orbit, axis] : {std::pair("0,90", 0), {"0,0", 1}}) {
                const double gap =
                    renderedGap(QString("cube.npy --range=-0.5:255.5 --view 3d --orthographic --zoom "
                                        "1.7320508076 --size 20x20 --orbit %1 --mode %2")
                                    .arg(orbit, mode),
                                QString("np.load('cube.npy').%1(%2)").arg(function).arg(axis));
                QVERIFY2(gap <= (mode == QString("mean") ? 0.51 : 0),
                         qPrintable(QString("%1 %2 %3").arg(orbit, mode).arg(gap)));
            }
    }

    void aSliceAndASlabAreInIndexOrderWithMatplotlibsColours() {
        QCOMPARE(renderedGap("noise.npy --range=-0.5:255.5", "a[8]"), 0);
        QCOMPARE(renderedGap(
                     "noise.npy --range=-0.5:255.5 --view y --index 1 --mode mip --slab 10 --spacing 1x2x3",
                     "a[:, :4].max(1)"),
                 0);
        QCOMPARE(renderedGap("noise.npy --range 0:64 --view x --index 30 --colormap viridis",
                             "np.rint(255 * matplotlib.colormaps['viridis'](a[..., 30] / 64)[..., :3])"),
                 0);
        QCOMPARE(renderedGap("noise.npy --range 0:1 --filter threshold:low=100", "255 * (a[8] >= 100)"), 0);
    }

    void aColourPictureComesOutAsItWentIn() {
        jsonFrom("render rgba.npy rgba.png");
        QCOMPARE(python("from PIL import Image; print((np.array(Image.open('rgba.png')) == "
                        "np.load('rgba.npy')).all())")
                     .trimmed(),
                 "True");
    }

    void aSurfaceSeenAlongAnAxisIsADiscAtItsIndices() {
        jsonFrom("render ball.npy disc.png --view z --mode iso --iso 90.3");
        const QImage disc("disc.png");
        QCOMPARE(disc.size(), QSize(40, 40));
        for (int index = 0; index < 1600; ++index)
            QCOMPARE(qGray(disc.pixel(index % 40, index / 40)) > 0,
                     std::hypot((index % 40) - 12, (index / 40) - 25) < 9.7);
    }

    void aSizeGivesTrueProportionsAndAnnotationsAreOptional() {
        jsonFrom("render noise.npy fit.png --size 310x400 --view y --spacing 1x1x2 --range=-9:-8");
        const QImage fit("fit.png");
        QCOMPARE((std::array{qGray(fit.pixel(0, 29)), qGray(fit.pixel(0, 30)), qGray(fit.pixel(309, 369)),
                             qGray(fit.pixel(309, 370))}),
                 (std::array{0, 255, 255, 0}));
        jsonFrom("render ball.npy plain.png --view 3d --size 300x200");
        jsonFrom("render ball.npy marked.png --view 3d --size 300x200 --annotate");
        const auto brightestOfTitle = [](const QImage& picture) {
            int brightest = 0;
            for (int index = 0; index < 1000; ++index)
                brightest = std::max(brightest, qGray(picture.pixel(index % 50, index / 50)));
            return brightest;
        };
        QCOMPARE(brightestOfTitle(QImage("plain.png")), 0);
        QVERIFY(brightestOfTitle(QImage("marked.png")) > 150);
    }

    void whatCannotBeDrawnIsRefusedByName() {
        writeFile("there.png", "old");
        for (const auto& [line, cause] : {std::pair("noise.npy there.png", "--force"),
                                          {"noise.npy new.jpg", "ends in .png"},
                                          {"noise.npy new.png --index 17", "The last is 16"},
                                          {"rgba.npy new.png --view 3d", "it is a picture"},
                                          {"noise.npy new.png --mode xray", "minip"},
                                          {"noise.npy new.png --slab 3", "--mode mip"},
                                          {"noise.npy new.png --size 9000x10", "8192"},
                                          {"noise.npy new.png --preset bones", "ct-bone"}})
            VERIFY_CONTAINS(refusalOf(QString("render ") + line), cause);
        QCOMPARE(readFile("there.png"), "old");
        QVERIFY(!QFile::exists("new.png"));
    }
};

const bool renderTestRegistered = registerTest<RenderTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "RenderTest.moc"
