#include "tests/support/Volumes.h"

namespace texelscope::test {

class RayAgreementTest : public QObject {
    Q_OBJECT

    /// Balls on a grid of their own, which fills the item's box.
    static VolumeLayer objectsOver(const Item& item) {
        const auto labelAt = [](const Real3& at) {
            const Real3 cell = (at / 10).as<int>().as<double>();
            return lengthOf(at - (cell * 10) - Real3{5, 5, 5}) < 3 ? cell.dot({1, 3, 9}) : 0;
        };
        const auto labels =
            std::make_shared<const Dataset>(fieldOf({30, 30, 30}, labelAt, ScalarType::Int32));
        return {
            .image = ImageRequest(labels), .dataset = item.dataset, .content = VolumeLayer::Content::Labels};
    }

private Q_SLOTS:
    void bothBackEndsDrawTheSamePicture_data() {
        QTest::addColumn<QString>("file");
        python(R"(
from scipy.ndimage import gaussian_filter
a = gaussian_filter(np.random.default_rng(5).random((40, 50, 60, 3)), (3, 3, 3, 0)); a = (a - a.min()) / np.ptp(a)
np.save('rgb', (255 * a).astype('u1')); np.save('half', a[..., 0].astype('f2')); np.save('wide', (1e12 * a[..., 1]).astype('i8'))
)");
        for (const char* file : {"demo:phantom", "rgb.npy", "half.npy", "wide.npy"})
            QTest::newRow(file) << file;
    }

    /// The texture unit's weights move in steps of 1/256, which can tip a ray that grazes a surface.
    void bothBackEndsDrawTheSamePicture() {
        QFETCH(const QString, file);
        Engine gpu(engineOptions());
        Engine cpu({.backend = {BackendKind::Cpu}});
        Item item = firstSightOf(cpu, opened(file.toStdString()));
        item.view.rendering.cropHigh.x = 0.8;
        for (std::size_t round = 0; round < 2 * renderModeNames.size(); ++round) {
            const std::size_t mode = round % renderModeNames.size();
            item.view.rendering.mode = static_cast<RenderMode>(mode);
            std::vector<VolumeLayer> layers = volumeLayersOf(item);
            if (round != mode) {
                layers.push_back(objectsOver(item));
                clipFacingTheEye(item);
            }
            const VolumePicture picture = VolumeLayout(item, {400, 300}).picture(layers);
            const std::vector<Rgba> one = drawn(gpu, picture);
            const std::vector<Rgba> other = drawn(cpu, picture);
            Values gaps;
            for (std::size_t index = 0; index < one.size(); ++index) {
                const auto [red, green, blue, alpha] = (one[index] - other[index]) * 255;
                if (one[index].alpha + other[index].alpha > 0)
                    gaps.push_back(
                        std::max({std::abs(red), std::abs(green), std::abs(blue), std::abs(alpha)}));
            }
            QVERIFY(gaps.size() > 3000);
            std::ranges::sort(gaps);
            const double mean = std::reduce(gaps.begin(), gaps.end()) / static_cast<double>(gaps.size());
            const double nearlyAll = gaps[gaps.size() * 99 / 100];
            qInfo("%s: mean %.3f, 99%% within %.2f of 255", std::string(renderModeNames[mode]).c_str(), mean,
                  nearlyAll);
            QVERIFY(mean < 1 && nearlyAll < 5);
        }
    }
};

const bool rayAgreementTestRegistered = registerTest<RayAgreementTest>(Runs::OnGpu);

}  // namespace texelscope::test

#include "RayAgreementTest.moc"
