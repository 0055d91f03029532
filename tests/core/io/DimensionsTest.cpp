#include "core/data/geometry/FieldGrid.h"
#include "core/data/geometry/Units.h"
#include "core/data/sources/Selection.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class DimensionsTest : public QObject {
    Q_OBJECT

    /// Runs a script that writes files of variables. Each variable is given as its dimensions, its values and
    /// its attributes.
    static void make(const QString& script) {
        python(R"(
import netCDF4
def write(path, **variables):
    with netCDF4.Dataset(path, 'w') as file:
        for name, (dimensions, values, attributes) in variables.items():
            for dimension, length in zip(dimensions.split(), np.shape(values)):
                if dimension not in file.dimensions: file.createDimension(dimension, length)
            v = file.createVariable(name, 'f8', dimensions.split()); v[:] = values; v.setncatts(attributes)
def axis(name, length, step, unit): return name, step * np.arange(length), dict(units=unit)
)" + script);
    }

    static Dataset field(const char* path, const std::string& components) {
        Contents contents = openPath(path);
        contents.addFieldNamed(components);
        return contents.datasets.back();
    }

private Q_SLOTS:
    void xYAndZAreThoseAxesInAnyOrder() {
        make(R"(
import h5py, itertools
a = np.arange(24).reshape(2, 3, 4); orders = {''.join('zyx'[n] for n in order): a.transpose(order) for order in itertools.permutations(range(3))}
write('orders.nc', x=axis('x', 4, 1, 'm'), y=axis('y', 3, 2, 'm'), z=axis('z', 2, 3, 'm'), **{name: (' '.join(name), v, {}) for name, v in orders.items()})
with h5py.File('orders.h5', 'w') as file:
    for name, v in orders.items():
        file[name] = v
        for dimension, label in zip(file[name].dims, name): dimension.label = label
)");
        for (const char* name : {"orders.nc", "orders.h5"})
            for (const Dataset& dataset : openPath(name).datasets) {
                QCOMPARE(dataset.axes, dataset.name);
                QCOMPARE(valuesOf(dataset), ramp(24));
            }
        QCOMPARE(opened("orders.nc", "xzy", {}).geometry.worldPosition({1, 1, 1}), (Real3{1, 2, 3}));
    }

    void timeIsKnownByItsUnitOrItsName() {
        make(R"(
a = np.zeros((2, 3, 4))
write('times.nc', elapsed=axis('elapsed', 2, 5, 'ms'), a=('elapsed y x', a, {}), b=('time_counter y x', a, {}), c=('y x month', a.transpose(1, 2, 0), {}))
write('forecast.nc', time=axis('time', 5, 1, 'days since 2000-01-01'), step=axis('step', 2, 6, 'hours'), v=('step time y x', np.zeros((2, 5, 3, 4)), {}))
)");
        for (const Dataset& dataset : openPath("times.nc").datasets)
            QCOMPARE(dataset.layout, (Layout{{{4, 3, 1}, 1, ScalarType::Float64}, 2}));
        QCOMPARE(opened("times.nc", "a", {}).frameTimes, (Values{0, 5}));
        QCOMPARE(opened("forecast.nc").axes, "btyx");
    }

    void lengthsAreInOneUnitAndAMissingStepIsMarked() {
        make(R"(
a = np.zeros((2, 3, 4)); plane = dict(x=axis('x', 4, 2, 'km'), y=axis('y', 3, 500, 'm'))
write('units.nc', **plane, z=axis('z', 2, 25000, 'cm'), v=('z y x', a, {}))
write('levels.nc', **plane, **{name: ('level y x', a, {}) for name in 'uvw'})
)");
        QCOMPARE(opened("units.nc").geometry.spacing, (Real3{2, 0.5, 0.25}));
        QVERIFY(!opened("units.nc").geometry.sliceStepAssumed &&
                opened("levels.nc").geometry.sliceStepAssumed);
        VERIFY_CONTAINS(FieldGrid(field("levels.nc", "u,v,w"), {4, 3, 2}).obstacle().c_str(), "slices");
        QCOMPARE(FieldGrid(field("levels.nc", "u,v"), {4, 3, 2}).obstacle(), "");
    }

    void theMainDatasetIsNeverACoordinate() {
        make(R"(
a = np.zeros((3, 4))
write('curved.nc', a=('j i', a, {}), lat=('j i', a, {}), area=('j i', a, {}), tos=('j i', a, dict(coordinates='a', cell_measures='area: area')))
)");
        QCOMPARE(opened("curved.nc").name, "tos");
        QCOMPARE(openPath("curved.nc").datasets.front().name, "tos");
        QCOMPARE(openPath("curved.nc").datasets.size(), 4);
    }

    void componentsAreBroughtIntoOneUnitOrRefused() {
        make(R"(
a = np.full((3, 4), 36.0)
write('speeds.nc', x=axis('x', 4, 1, 'm'), y=axis('y', 3, 1, 'm'), wide=axis('wide', 4, 5, 'm'), far=('y wide', a, dict(units='m/s')),
      **{name: ('y x', a, dict(units=unit)) for name, unit in dict(u='m s**-1', v='km/h', w='cm s-1', omega='Pa/s').items()})
)");
        QVERIFY(
            largestDifference(valuesOf(selected(field("speeds.nc", "u,v,w"), {.region = Region::texel({})})),
                              {36, 10, 0.36}) < 1e-12);
        VERIFY_CONTAINS(errorFrom([] { field("speeds.nc", "u,v,omega"); }), "Pa/s");
        VERIFY_CONTAINS(errorFrom([] { field("speeds.nc", "u,far"); }), "spacing");
        QCOMPARE(unitRatio("knots", "meters per second"), 1852.0 / 3600);
        QCOMPARE(unitRatio("kg m^-2", "kg/m2"), 1.0);
        QVERIFY(!unitRatio("m", "m/s"));
    }
};

const bool dimensionsTestRegistered = registerTest<DimensionsTest>(Runs::Once);

}  // namespace texelscope::test

#include "DimensionsTest.moc"
