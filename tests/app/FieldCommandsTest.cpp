#include "tests/support/Commands.h"

#include <QJsonArray>

namespace texelscope::test {
namespace {

/// The largest error of a step against a NumPy expression, as a share of the largest value.
double stepError(const QString& input, const QString& step, const QString& expected) {
    jsonFrom("filter " + input + " out.npy --force " + step);
    const QString script = "exec(open('fields.py').read()); wanted = %1; out = np.load('out.npy')\n"
                           "print(np.abs(out - wanted).max() / np.abs(wanted).max())";
    return python(script.arg(expected)).toDouble();
}

}  // namespace

class FieldCommandsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        writeFile("fields.py", R"(
zs, ys, xs = np.array([0, 1, 3, 7, 8.5]), np.array([9, 7, 6, 2, 1, 0.]), np.arange(7) * 0.5
Z, Y, X = np.meshgrid(zs, ys, xs, indexing='ij')
linear = np.stack([2 * X + 3 * Y + 5 * Z, 7 * X + 11 * Y + 13 * Z, 17 * X + 19 * Y + 23 * Z], -1)
noise = np.random.default_rng(1).normal(size=linear.shape)
def d(c, axis): return np.gradient(noise[..., c], (xs, ys, zs)[axis], axis=2 - axis)
lat, lon = np.linspace(80, -80, 161), np.arange(0., 360, 4); LAT, LON = np.radians(np.meshgrid(lat, lon, indexing='ij'))
)");
        python(R"(
exec(open('fields.py').read())
from scipy.io import netcdf_file
def write(name, axes, **variables):
    with netcdf_file(name, 'w') as file:
        for axis, values, unit in axes:
            file.createDimension(axis, len(values)); own = file.createVariable(axis, 'd', (axis,)); own[:] = values; own.units = unit
        for key, value in variables.items():
            dimensions, value = value if isinstance(value, tuple) else ([axis[0] for axis in axes], value)
            file.createVariable(key, 'd', dimensions)[:] = value
metres = ('z', zs / 1000, 'km'), ('y', ys, 'm'), ('x', xs, 'm')
for name, field in ('linear', linear), ('noise', noise): write(name + '.nc', metres, u=field[..., 0], v=field[..., 1], w=field[..., 2])
write('pressure.nc', (('lev', 1000 - zs, 'hPa'), *metres[1:]), u=linear[..., 0], v=linear[..., 1], w=linear[..., 2])
write('globe.nc', (('lat', lat, 'degrees_north'), ('lon', lon, 'degrees_east')), ua=40 * np.cos(LAT), va=10 * np.cos(LAT))
write('staggered.nc', (('y', [0, 1, 2], 'm'), ('x', [0, 1, 2, 3], 'm'), ('ys', np.arange(4) - 0.5, 'm'), ('xs', np.arange(5) - 0.5, 'm')),
      U=(('y', 'xs'), np.tile(np.arange(5.) - 0.5, (3, 1))), V=(('ys', 'x'), np.tile(10 * np.arange(4.)[:, None] - 5, 4)), T=(('y', 'x'), np.zeros((3, 4))))
k, j, i = np.mgrid[:5, :6, :7].astype('f4'); x, y, z = -2 * j, 3 * i, 0.5 * k
head = 'NRRD0004\ntype: float\ndimension: 4\nspace: RAS\nsizes: 3 7 6 5\nspace directions: none (0,3,0) (-2,0,0) (0,0,0.5)\nkinds: vector domain domain domain\nendian: little\nencoding: raw\n\n'
open('ras.nrrd', 'wb').write(head.encode() + np.stack([2 * x + 3 * y + 5 * z, 7 * x + 11 * y + 13 * z, 17 * x + 19 * y + 23 * z], -1).tobytes())
np.save('frames', np.arange(3.)[:, None, None, None] ** 2 + np.zeros((3, 5, 6, 7)))
)");
    }

    void divergenceAndCurlOfALinearFieldAreItsConstants() {
        QCOMPARE(texelscope("convert ras.nrrd lps.nrrd").status, 0);
        for (const char* input : {"linear.nc --dataset u,v,w", "ras.nrrd", "lps.nrrd"}) {
            QVERIFY2(stepError(input, "divergence", "np.array(2 + 11 + 23)") < 1e-6, input);
            QVERIFY2(stepError(input, "curl", "np.array([19 - 13, 5 - 17, 7 - 3])") < 1e-6, input);
        }
        QVERIFY(stepError("pressure.nc --dataset u,v", "curl", "np.array(7 - 3)") < 1e-6);
    }

    void theStepsEqualNumPysOnAStretchedGrid() {
        const QString input = "noise.nc --dataset u,v,w";
        QVERIFY(stepError(input, "magnitude", "np.linalg.norm(noise, axis=-1)") < 1e-6);
        QVERIFY(stepError(input, "divergence", "d(0, 0) + d(1, 1) + d(2, 2)") < 1e-6);
        QVERIFY(stepError(input, "curl",
                          "np.stack([d(2, 1) - d(1, 2), d(0, 2) - d(2, 0), d(1, 0) - d(0, 1)], -1)") < 1e-6);
    }

    /// The first and last rows have one-sided differences.
    void onTheEarthTheyHaveTheirAnalyticValues() {
        QVERIFY(stepError("globe.nc --dataset ua,va", "curl", "80 * np.sin(LAT) / 6371e3") < 1e-3);
        QVERIFY(stepError("globe.nc --dataset ua,va", "divergence", "-20 * np.sin(LAT) / 6371e3") < 1e-3);
    }

    void whatIsNoFieldOrHasNoDistancesIsRefusedByName() {
        VERIFY_CONTAINS(refusalOf("filter pressure.nc x.npy curl --dataset u,v,w"), "\"lev\" is in hPa");
        VERIFY_CONTAINS(refusalOf("filter linear.nc x.npy divergence"), "--dataset u,v,w");
        VERIFY_CONTAINS(refusalOf("stats linear.nc --dataset u,q"), "no dataset \"q\"");
        VERIFY_CONTAINS(refusalOf("stats staggered.nc --dataset U,V,V"), "does not fit");
    }

    void staggeredComponentsAreOfferedAndCentred() {
        QCOMPARE(jsonFrom("info staggered.nc")["fields"].toArray(), QJsonArray{"U,V"});
        QCOMPARE(jsonFrom("info linear.nc")["fields"].toArray(), QJsonArray{"u,v,w"});
        VERIFY_CONTAINS(texelscope("stats staggered.nc --dataset U,V").errors,
                        "Staggered components were centred");
        QCOMPARE(jsonFrom("probe staggered.nc --dataset U,V --at 3,2,0")["values"][0].toArray(),
                 (QJsonArray{3, 20}));
        QCOMPARE(jsonFrom("info staggered.nc --dataset U,V")["origin"].toArray(), (QJsonArray{0, 0, 0}));
    }

    void aTimeLiesBetweenItsFrames() {
        QCOMPARE(jsonFrom("sample frames.npy --at 1,1,1 --time 1.25")["values"][0][0].toDouble(), 1.75);
        QCOMPARE(jsonFrom("sample frames.npy --at 1,1,1 --time 2")["values"][0][0].toDouble(), 4);
        const auto windAt = [](const char* when) {
            return jsonFrom(QString("sample demo:wind --at 50,50,30 ") + when)["values"][0][1].toDouble();
        };
        QCOMPARE(windAt("--time 7.5"), (windAt("--frame 7") + windAt("--frame 8")) / 2);
        VERIFY_CONTAINS(refusalOf("sample demo:wind --at 1,1,1 --time 48"), "from 0 to 47 s");
    }
};

const bool fieldCommandsTestRegistered = registerTest<FieldCommandsTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "FieldCommandsTest.moc"
