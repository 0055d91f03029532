#include "tests/support/Commands.h"
#include "tests/support/Renders.h"
#include <QJsonArray>

namespace texelscope::test {

class JudgingTest : public QObject {
    Q_OBJECT

    static double gapBetween(const std::string& one, const std::string& other) {
        return largestDifference(valuesOf(opened(one)), valuesOf(opened(other)));
    }

    /// How far `render` is from a picture that Python has made, in steps of 255.
    static double gapOfRender(const QString& arguments, const std::string& expected) {
        jsonFrom("render --force " + arguments + " seen.png");
        return gapBetween("seen.png", expected);
    }

private Q_SLOTS:
    void initTestCase() {
        python(resourceText("flip.py") + ocioScript + R"(
import os, skimage.data
from PIL import Image
random = np.random.default_rng(4)
good = skimage.data.astronaut()[100:190, 150:300]
bad = (good + random.normal(0, 14, good.shape) * (np.arange(150) > 40)[:, None]).clip(0, 255).astype('u1'); bad[20:30, 100:120] = 0, 255, 0
for name, picture in dict(good=good, bad=bad, greygood=good[..., 1], greybad=bad[..., 1]).items(): Image.fromarray(picture).save(name + '.png')
np.save('ldr', ldr(bad / 255, good / 255)); np.save('grey', ldr(*[v[..., [1, 1, 1]] / 255 for v in (bad, good)]))
light = ((good / 255) ** 4 * 30).astype('f4'); light[5, 5] = 900
noisy = (light * random.uniform(.6, 1.5, light.shape)).astype('f4'); np.save('light', light); np.save('noisy', noisy); np.save('hdr', hdr(noisy, light))
for frame in range(3): np.save(f'frame{frame}', light + np.float32(frame / 4))
noisy[3, 4, 1] = np.nan; np.save('broken', noisy); os.mkdir('frames')

wide = (2 ** random.uniform(-9, 5, (40, 50, 3))).astype('f4'); np.save('wide', wide)
srgb = lambda v: np.round(255 * np.where(v <= .0031308, 12.92 * v, 1.055 * v ** (1 / 2.4) - .055)).astype('u1')
for name, picture in dict(reinhard=srgb(wide / (1 + wide)), exposed=aces(wide / 4), aces=aces(wide), acescg=aces(wide, True),
                          plain=viewed(wide, 'ACEScg', 'Plain'), film=viewed(wide, 'ACEScg', 'Film'), ap0=viewed(wide, 'ACES2065-1', 'Film'),
                          log=(256 * np.log(wide[..., [0, 0, 0]] * 100) / np.log(1000)).clip(0, 255).astype('u1')).items():
    Image.fromarray(picture).save(name + '.png')
)");
        for (const std::string name : {"light", "noisy", "broken", "wide"})
            saveAsExr(name + ".npy", name + ".exr");
        saveAsExr("wide.npy", "acescg.exr", {"R", "G", "B"},
                  Primaries{0.713F, 0.293F, 0.165F, 0.83F, 0.128F, 0.044F, 0.32168F, 0.33767F});
        for (int frame = 0; frame < 3; ++frame)
            saveAsExr(fmt::format("frame{}.npy", frame),
                      fmt::format("frames/shot.{}.exr", 1001 + (2 * frame)));
    }

    void flipIsThatOfThePapers() {
        for (const auto& [pair, expected, range] : {std::tuple("bad.png good.png", "ldr.npy", "ldr"),
                                                    {"greybad.png greygood.png", "grey.npy", "ldr"},
                                                    {"noisy.exr light.exr", "hdr.npy", "hdr"}}) {
            const QJsonObject report =
                jsonFrom(QString("diff %1 --max-flip 1 --error-map map.npy --force").arg(pair));
            const Values map = valuesOf(opened(expected));
            QVERIFY2(gapBetween("map.npy", expected) < 2e-4, pair);
            QVERIFY(std::abs(report["flip"].toDouble() -
                             (std::reduce(map.begin(), map.end()) / std::ssize(map))) < 2e-5);
            QCOMPARE(report["flip_range"], range);
        }
        QCOMPARE(jsonFrom("diff light.exr light.exr --flip")["flip"], 0);
        QCOMPARE(jsonFrom("diff good.png good.png --flip")["flip"], 0);
    }

    void flipInBricksIsTheSame() {
        python("for name in 'light', 'noisy': np.save('large' + name, np.tile(np.load(name + '.npy'), (8, 6, "
               "1)))");
        const QString line =
            "diff largenoisy.npy largelight.npy --flip-range hdr --max-share 1 --force --error-map ";
        jsonFrom(line + "whole.npy");
        jsonFrom(line + "bricks.npy " + (onGpu() ? "--gpu-memory" : "--host-memory") + " 16MiB");
        QCOMPARE(gapBetween("whole.npy", "bricks.npy"), 0);
    }

    void limitsDecideTheExitStatus() {
        const QJsonObject report = jsonFrom("diff bad.png good.png --max-flip 1");
        for (const auto& [limit, key] :
             {std::pair("--max-rmse", "rmse"), {"--max-flip", "flip"}, {"--max-share", "share"}})
            for (const double factor : {0.99, 1.01})
                QCOMPARE(texelscope(QString("diff bad.png good.png %1 %2")
                                        .arg(limit)
                                        .arg(factor * report[key].toDouble()))
                             .status,
                         factor < 1 ? 1 : 0);
        QCOMPARE(texelscope("diff bad.png good.png --max-share 1% --tolerance 254").status, 0);
        const Outcome broken = texelscope("diff broken.exr light.exr --max-rmse 1e9");
        QCOMPARE(broken.status, 1);
        VERIFY_CONTAINS(broken.out, "NaN");
        VERIFY_CONTAINS(refusalOf("diff bad.png good.png --max-share 5"), "5%");
        VERIFY_CONTAINS(refusalOf("diff bad.png good.png --error-map good.png --force"), "good.png");
    }

    void oneReferenceServesEveryFrame() {
        for (const QString line :
             {"diff frames light.exr --max-rmse 0.6", "diff frames light.exr --as-frames --max-rmse 0.6"}) {
            const QJsonArray frames = jsonFrom(line)["frames"].toArray();
            QCOMPARE(frames.size(), 3);
            for (int frame = 0; frame < 3; ++frame) {
                QCOMPARE(frames[frame]["time"], 1001 + (2 * frame));
                QVERIFY(std::abs(frames[frame]["rmse"].toDouble() - (frame / 4.0)) < 1e-5);
            }
        }
        // The RMSE of all frames together is 0.32.
        const Outcome outcome = texelscope("diff frames light.exr --max-rmse 0.4");
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.out, "in frame 1005");
    }

    void masksGetDice() {
        const double expected = python(R"(
from scipy.spatial.distance import dice
a, b = np.random.default_rng(2).random((2, 6, 7, 8)) > [[[[.5]]], [[[.3]]]]; np.save('a', a); np.save('b', b.astype('u1') * 255); np.save('c', b.astype('f4'))
print(1 - dice(a.ravel(), b.ravel())))")
                                    .toDouble();
        for (const QString other : {"b.npy", "c.npy"})
            QCOMPARE(jsonFrom("diff --max-share 1 a.npy " + other)["dice"].toDouble(), expected);
        QVERIFY(!jsonFrom("diff ldr.npy ldr.npy").contains("dice"));
    }

    void anErrorMapHasValuesOrColours() {
        jsonFrom("diff bad.png good.png --max-share 1 --error-map errors.npy");
        jsonFrom("diff bad.png good.png --max-flip 1 --error-map errors.png");
        QCOMPARE(python(R"(
import matplotlib
from PIL import Image
read = lambda name: np.array(Image.open(name)).astype(int)
print((np.load('errors.npy') == abs(read('bad.png') - read('good.png'))).all(),
      abs(read('errors.png') - 255 * matplotlib.colormaps['magma'](np.load('ldr.npy'))[..., :3]).max() < 4))")
                     .trimmed(),
                 "True True");
    }

    void toneMappingIsThatOfOpenColorIo() {
        for (const auto& [arguments, expected] :
             {std::pair("wide.exr --tonemap reinhard", "reinhard.png"),
              {"wide.exr --tonemap ACES", "aces.png"},
              {"wide.npy --tonemap aces", "aces.png"},
              {"wide.exr --tonemap aces --exposure -2", "exposed.png"},
              {"acescg.exr --tonemap aces", "acescg.png"},
              {"wide.exr --ocio look.ocio", "plain.png"},
              {"acescg.exr --ocio look.ocio --tonemap Screen/Film", "film.png"},
              {"acescg.exr --ocio look.ocio --tonemap film --ocio-input ACES2065-1", "ap0.png"},
              {"wide.exr --channels R --log --range 0.01:10", "log.png"}})
            QVERIFY2(gapOfRender(arguments, expected) <= 1, arguments);
        qputenv("OCIO", "look.ocio");
        QVERIFY(gapOfRender("wide.exr --tonemap Film", "film.png") <= 1);
        VERIFY_CONTAINS(refusalOf("render wide.exr out.png --tonemap Sepia"), "Screen/Plain, Screen/Film");
        qunsetenv("OCIO");
        VERIFY_CONTAINS(refusalOf("render wide.exr out.png --ocio lost.ocio"), "lost.ocio");
        VERIFY_CONTAINS(refusalOf("render wide.exr out.png --ocio look.ocio --ocio-input Lost"), "Lost");
        VERIFY_CONTAINS(refusalOf("render good.png out.png --tonemap aces"), "linear light");
    }

    void theStepLutIsTetrahedral() {
        python(QString(ocioScript) + R"(
from PIL import Image
random = np.random.default_rng(6)
np.savetxt('rough.cube', random.random((125, 3)), header='LUT_3D_SIZE 5\nDOMAIN_MIN 0 -1 0\nDOMAIN_MAX 1 2 1.5', comments='')
np.savetxt('both.cube', random.random((7 + 27, 3)), header='LUT_1D_SIZE 7\nLUT_3D_SIZE 3', comments='')
np.savetxt('curves.cube', random.random((6, 3)), header='LUT_1D_SIZE 6\nDOMAIN_MIN 0 -1 0\nDOMAIN_MAX 1 2 1.5', comments='')
colours = random.uniform(-.2, 1.3, (30, 40, 4)).astype('f4'); colours[:5] = colours[:5].round(1); np.save('colours', colours)
def applied(name, colours):
    colours = colours.copy(); way = O.INTERP_LINEAR if name == 'curves' else O.INTERP_TETRAHEDRAL
    processor = O.Config.CreateRaw().getProcessor(O.FileTransform(os.path.abspath(name + '.cube'), interpolation=way))
    getattr(processor.getOptimizedCPUProcessor(O.OPTIMIZATION_NONE), 'applyRGBA' if colours.shape[2] == 4 else 'applyRGB')(colours); return colours
import os
for name in 'rough', 'both', 'curves': np.save(name, applied(name, colours))
Image.fromarray(np.round(255 * applied('rough', np.array(Image.open('good.png'), 'f4') / 255)).astype('u1')).save('graded.png')
)");
        for (const QString name : {"rough", "both", "curves"}) {
            jsonFrom(QString("filter colours.npy out.npy lut:file=%1.cube --force").arg(name));
            QVERIFY2(gapBetween("out.npy", name.toStdString() + ".npy") < 1e-5, qPrintable(name));
        }
        jsonFrom("filter good.png out.png lut:file=rough.cube");
        QVERIFY(gapBetween("out.png", "graded.png") <= 1);
        VERIFY_CONTAINS(refusalOf("filter greygood.png o.npy lut:file=rough.cube"), "red, green and blue");
        VERIFY_CONTAINS(refusalOf("filter good.png o.npy lut:file=bad.png"), "no .cube");
    }
};

const bool judgingTestRegistered = registerTest<JudgingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "JudgingTest.moc"
