#include "core/data/sources/Selection.h"
#include "core/engine/analysis/Description.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class NetCdfTest : public QObject {
    Q_OBJECT

    static constexpr std::array kinds{"NETCDF3_CLASSIC.nc", "NETCDF3_64BIT_OFFSET.nc",
                                      "NETCDF3_64BIT_DATA.nc", "NETCDF4.nc"};

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import netCDF4
for kind in 'NETCDF3_CLASSIC', 'NETCDF3_64BIT_OFFSET', 'NETCDF3_64BIT_DATA', 'NETCDF4':
    with netCDF4.Dataset(kind + '.nc', 'w', format=kind) as file:
        file.title = 'a test'
        for name, values, unit in ('time', [12, 36], 'hours since 1995-07-14 00:00:00'), ('level', [1000, 850, 500], 'hPa'), ('lat', [60, 50, 40, 30, 20], 'degrees_north'), ('lon', [0, 2.5, 5], 'degrees_east'):
            file.createDimension(name, None if name == 'time' else len(values))
            axis = file.createVariable(name, 'f8', name); axis[:] = values; axis.units = unit
        wind = file.createVariable('u', 'i2', ('time', 'level', 'lat', 'lon'), fill_value=7, zlib=True); wind.set_auto_maskandscale(False)
        wind[:] = np.arange(90).reshape(2, 3, 5, 3); wind.scale_factor, wind.add_offset, wind.units = 0.5, 5.0, 'm s-1'
        file.createVariable('rain', 'i1', ('time', 'lat', 'lon'))[:] = np.arange(30).reshape(2, 5, 3)
        file.createVariable('turned', 'f4', ('lon', 'lat'))[0] = 1
        file.createDimension('ends', 2); file.createVariable('edges', 'f8', ('lat', 'ends')); file['lat'].bounds = 'edges'
)");
    }

    void fillIsTestedOnTheStoredIntegerAndThenItIsScaled() {
        Values expected = ramp(90);
        for (double& value : expected) value = value == 7 ? NAN : (0.5 * value) + 5;
        for (const char* name : kinds) {
            QCOMPARE(openPath(name).datasets.size(), 3);
            QCOMPARE(opened(name).layout, (Layout{{{3, 5, 3}, 1, ScalarType::Int16}, 2}));
            QCOMPARE(largestDifference(allValuesOf(opened(name)), expected), 0);
            QCOMPARE(allValuesOf(opened(name, "rain", {})), ramp(30));
            QVERIFY(std::isnan(valuesOf(opened(name, "turned", {})).back()));
            QCOMPARE(silentCutOf(name), 0);
        }
    }

    void coordinatesAndTimesComeWithTheirUnits() {
        for (const char* name : kinds) {
            const Dataset wind = opened(name);
            QCOMPARE(wind.coordinates[2]->values, (Values{1000, 850, 500}));
            QCOMPARE(wind.geometry.worldPosition({1, 1, 0}), (Real3{2.5, 50, 1000}));
            QVERIFY(wind.geometry.yUp && !wind.geometry.zUp);
            QCOMPARE(wind.valueUnit + ", " + timeOf(wind, 1), "m s-1, 1995-07-15 12:00");
            QCOMPARE(opened(name, "turned", {}).geometry.direction.x, (Real3{0, -1, 0}));
            QCOMPARE(selected(wind, {.region = Region{{0, 3, 0}, {1, 5, 1}}}).coordinates[1]->values,
                     (Values{30, 20}));
        }
    }

    void datesAreThoseOfCftime() {
        const QStringList lines = python(R"(
import cftime
for unit, calendar, time in [('hours since 1-1-1 00:00:0.0', 'standard', 17522904), ('days since 1850-01-01', 'noleap', 60000.25), ('days since 2000-02-30', '360_day', -400),
                             ('seconds since 1970-01-01T06:30:00Z', 'proleptic_gregorian', 951782459), ('minutes since 2001-2-28', 'all_leap', 1440)]:
    print(unit, calendar, time, str(cftime.num2date(time, unit, calendar)).removesuffix(':00'), sep='|')
)")
                                      .split('\n');
        QCOMPARE(lines.size(), 5);
        for (const QString& line : lines) {
            const QStringList parts = line.split('|');
            QCOMPARE(timeText(parts[2].toDouble(), parts[0].toStdString(), parts[1].toStdString()).c_str(),
                     parts[3]);
        }
        QCOMPARE(timeText(3, "months since 2000-01-01", ""), "3 months since 2000-01-01");
    }
};

const bool netCdfTestRegistered = registerTest<NetCdfTest>(Runs::Once);

}  // namespace texelscope::test

#include "NetCdfTest.moc"
