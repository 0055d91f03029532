#include "tests/support/Dicom.h"
#include "tests/support/Driver.h"

namespace texelscope::test {

class OrientationTest : public QObject {
    Q_OBJECT

    /// The greys near the right, left, top and bottom edges of a pane's slice.
    static Values edgesOf(const Driver& driver, int axis) {
        const QRectF image = driver.canvas(axis).layoutOf(driver.item()).currentTile().image;
        const QImage picture = driver.canvas(axis).grabFramebuffer();
        Values greys;
        for (const QPointF& fraction :
             {QPointF(0.47, 0), QPointF(-0.47, 0), QPointF(0, -0.47), QPointF(0, 0.47)})
            greys.push_back(picture
                                .pixelColor((image.center() + QPointF(fraction.x() * image.width(),
                                                                      fraction.y() * image.height()))
                                                .toPoint())
                                .red());
        return greys;
    }

private Q_SLOTS:
    /// Each side of the phantom has a grey of its own: right 10, left 20, anterior 30, posterior 40, superior
    /// 50 and inferior 60.
    void leftIsNeverShownAsRightInAnyStorageOrder() {
        python(R"(
import itertools, nibabel as nb
a = np.zeros((5, 7, 9), 'u1'); a[-1], a[0], a[:, -1], a[:, 0], a[..., -1], a[..., 0] = 10, 20, 30, 40, 50, 60
for n, (order, flips) in enumerate(itertools.product(itertools.permutations(range(3)), itertools.product([1, -1], repeat=3))):
    image = nb.Nifti1Image(a, np.diag([1, 2, 3, 1])).as_reoriented(np.array([order, flips]).T); image.header['cal_max'] = 255; image.to_filename(f'{n}.nii')
)");
        Driver driver;
        for (int storage = 0; storage < 48; ++storage) {
            driver.drop({QString("%1.nii").arg(storage)});
            driver.closePanel("objects");
            QVERIFY(driver.label("Position").endsWith("(-2.0, -6.0, 12.0) mm"));
            const auto [axial, coronal, sagittal] = PaneAxes::paneOrder(driver.item().dataset->geometry);
            QCOMPARE(
                (std::array{edgesOf(driver, axial), edgesOf(driver, coronal), edgesOf(driver, sagittal)}),
                (std::array{Values{20, 10, 30, 40}, Values{20, 10, 50, 60}, Values{40, 30, 50, 60}}));
            if (storage % 7 == 0) {
                driver.choose("Neurological Views: Left Is on the Left");
                QCOMPARE((std::array{edgesOf(driver, axial), edgesOf(driver, sagittal)}),
                         (std::array{Values{10, 20, 30, 40}, Values{40, 30, 50, 60}}));
                driver.choose("Neurological Views: Left Is on the Left");
            }
            driver.bench.loader.close(driver.item().id);
        }
    }

    void aTiltedScanIsShownAtItsTrueAngles() {
        withPydicom(
            "for n in range(6): dicom(f'tilt/{n}', np.arange(40, dtype='i2').reshape(8, 5) + 40 * n, n, "
            "ImageOrientationPatient=[1, 0, 0, 0, 0.8, -0.6], WindowCenter=127.5, WindowWidth=255)");
        Driver driver;
        driver.drop({"tilt"});
        const Geometry& geometry = driver.item().dataset->geometry;
        const Real3 apart = geometry.worldPosition({2, 7, 4}) - geometry.worldPosition({2, 0, 1});
        const QPointF onScreen = driver.pointOf({2, 7, 4}, 0) - driver.pointOf({2, 0, 1}, 0);
        QVERIFY(std::abs((onScreen.y() / onScreen.x()) + (apart.z / apart.y)) < 0.03);
        for (const Index3& texel : {Index3{2, 7, 4}, {2, 0, 0}, {2, 7, 0}})
            QCOMPARE(driver.colourOf(texel, 0).red(), texel.x + (5 * texel.y) + (40 * texel.z));
        driver.hover(driver.pointOf({2, 7, 0}, 0), 0);
        QCOMPARE(driver.label("Value"), "37");
    }

    void aMapHasNorthUpAndItsCoordinatesInTheProbe() {
        python(R"(
import netCDF4
for name, step in ('northwards', 1), ('southwards', -1):
    with netCDF4.Dataset(name + '.nc', 'w') as file:
        for axis, values, unit in ('lat', [-30, 0, 45][::step], 'degrees_north'), ('lon', [10, 20], 'degrees_east'):
            file.createDimension(axis, len(values)); file.createVariable(axis, 'f4', axis)[:] = values; file[axis].units = unit
        file.createVariable('heat', 'f4', ('lat', 'lon'))[:] = np.repeat(file['lat'][:], 2).reshape(3, 2); file['heat'].units = 'K'
)");
        for (const char* name : {"northwards.nc", "southwards.nc"}) {
            Driver driver;
            driver.drop({name});
            driver.hover(driver.canvas(2).layoutOf(driver.item()).currentTile().covered().topRight() +
                         QPoint(-5, 5));
            QVERIFY(driver.label("Position").endsWith("lon 20°, lat 45°"));
            QCOMPARE(driver.label("Value") + driver.label("Unit"), "45K");
        }
    }
};

const bool orientationTestRegistered = registerTest<OrientationTest>(Runs::Once);

}  // namespace texelscope::test

#include "OrientationTest.moc"
