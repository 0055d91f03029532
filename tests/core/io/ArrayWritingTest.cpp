#include "core/io/Save.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class ArrayWritingTest : public QObject {
    Q_OBJECT

    static QString saved(const Dataset& dataset, const char* name) {
        return warningsOf({.warnings = save(dataset, name, {.replace = true})});
    }

private Q_SLOTS:
    void netCdfKeepsEveryVariableWithItsAttributes() {
        python(R"(
import netCDF4
with netCDF4.Dataset('in.nc', 'w') as file:
    file.title = 'a run'
    for name, length in dict(j=2, i=3, depth=2).items(): file.createDimension(name, length)
    file.createVariable('depth', 'f4', 'depth')[:] = [5, 15]; file['depth'].setncatts(dict(units='m', positive='down', long_name='below the sea'))
    file.createVariable('lat', 'f8', ('j', 'i'))[:] = 50
    file.createVariable('profile', 'f8', 'depth')[:] = 1
    file.createVariable('heat', 'f4', ('depth', 'j', 'i'))[:] = np.arange(12).reshape(2, 2, 3)
    file['heat'].setncatts(dict(units='K', coordinates='lat', cell_methods='time: mean', valid_max=np.float32(10), gain=2.5))
    file.createVariable('land', 'u1', ('j', 'i'))[:] = 1
)");
        VERIFY_CONTAINS(warningsOf({.warnings = save(openPath("in.nc").datasets, 0, "out.nc", {})}),
                        "profile");
        QCOMPARE(python(R"(
import netCDF4
file = netCDF4.Dataset('out.nc'); heat = file['heat']
print(*sorted(file.variables), *heat.dimensions, np.ma.masked_invalid(heat[:]).max(), file['lat'][1, 2], file['land'][:].sum())
print(file.title, heat.units, heat.coordinates, heat.cell_methods, heat.gain, file['depth'].long_name, file['depth'].positive, sep='|')
)"),
                 "depth heat land lat depth j i 10.0 50.0 6\na run|K|lat|time: mean|2.5|below the sea|down");
    }

    void datasetsOfOtherSizesGetDimensionsOfTheirOwn() {
        std::array datasets{datasetOf({{2, 3, 4}}, ramp(24)), datasetOf({{3, 1, 1}, 2}, ramp(6))};
        datasets[0].geometry = {.spacing = {1, 2, 3}, .unit = "mm", .spacingAssumed = false};
        save(datasets, 0, "two.nc", {});
        const Contents contents = openPath("two.nc");
        for (std::size_t index = 0; index < 2; ++index) {
            QCOMPARE(contents.datasets.at(index).layout, datasets.at(index).layout);
            QCOMPARE(valuesOf(contents.datasets.at(index)), valuesOf(datasets.at(index)));
        }
        QVERIFY(!contents.datasets[0].geometry.yUp);
        QCOMPARE(python("import netCDF4; print(*[v.name for v in "
                        "netCDF4.Dataset('two.nc').get_variables_by_attributes(positive='down')])"),
                 "z");
    }

    void theLevelsOfLabelsHoldOnlyLabels() {
        python(
            "np.save('labels', np.random.default_rng(4).choice(np.array([0, 7, 900], 'u2'), (2, 130, 70)))");
        Dataset labels = opened("labels.npy");
        labels.kind = ValueKind::Labels;
        saved(labels, "labels.zarr");
        QCOMPARE(python(R"(
import zarr
group = zarr.open('labels.zarr'); blocks = group['0'][0, 0].reshape(2, 65, 2, 35, 2)
counts = lambda values: (blocks == values).sum((0, 2, 4))
print((counts(group['1'][0, 0, 0][:, None, :, None]) == np.max([counts(n) for n in (0, 7, 900)], 0)).all(), np.unique(group['2']), 'image-label' in group.attrs)
)"),
                 "True [  0   7 900] True");
    }

    void everyOmeZarrChannelHasAWindow() {
        saved(datasetOf({{2, 1, 1}, 2, ScalarType::Float32}, {-1, 10, 3, 50}), "two.zarr");
        QCOMPARE(python("import zarr; print([[c['window'][key] for key in ('min', 'start', 'end', 'max')] "
                        "for c in zarr.open('two.zarr').attrs['omero']['channels']])"),
                 "[[-1.0, -1.0, 3.0, 3.0], [10.0, 10.0, 50.0, 50.0]]");
    }

    void theUnitAndTheKindOfValuesComeBack() {
        Dataset dataset = datasetOf({{2, 2, 1}}, {0, 1, 1, 0});
        dataset.valueUnit = "<K>";
        dataset.frameTimes = {12};
        dataset.timeUnit = "h";
        for (const ValueKind kind : {ValueKind::Quantity, ValueKind::Mask, ValueKind::Labels})
            for (const char* name : {"kind.nc", "kind.zarr", "kind.ome.tif"}) {
                dataset.kind = kind;
                QCOMPARE(saved(dataset, name), "");
                const Dataset read = opened(name);
                QVERIFY2(read.kind == kind && read.valueUnit == "<K>" && read.frameTimes == Values{12}, name);
                QCOMPARE(valuesOf(read), valuesOf(dataset));
            }
        VERIFY_CONTAINS(saved(dataset, "kind.npy"), "unit of");
    }

    void aTiffKeepsItsAlphaItsOrientationAndUnevenTimes() {
        python(R"(
import tifffile
tifffile.imwrite('rgba.tif', np.full((2, 3, 4), 9, 'u1'), photometric='rgb', extrasamples=[1], extratags=[(274, 'H', 1, 6)])
tifffile.imwrite('grey.tif', np.full((2, 3, 2), 9, 'u1'), photometric='minisblack', planarconfig='contig', extrasamples=[2])
tifffile.imwrite('times.ome.tif', np.zeros((3, 5, 6), 'u1'), photometric='minisblack', metadata=dict(axes='TYX', TimeIncrement=1, Plane=dict(DeltaT=[0, 1, 5])))
)");
        for (const std::string name : {"rgba.tif", "grey.tif", "times.ome.tif"})
            QCOMPARE(saved(opened(name), ("out-" + name).c_str()).contains("Left out"), false);
        QCOMPARE(python("import tifffile\nfor name in 'rgba', 'grey': page = "
                        "tifffile.TiffFile(f'out-{name}.tif').pages[0]; "
                        "print(*map(int, page.extrasamples), int(page.tags[274].value), page.shape)"),
                 "1 6 (2, 3, 4)\n2 1 (2, 3, 2)");
        QCOMPARE(opened("out-times.ome.tif").frameTimes, (Values{0, 1, 5}));
        QVERIFY(readFile("out-times.ome.tif").find("TimeIncrement") == std::string::npos);
    }

    void unevenTimesNeverBecomeAnEvenStepUnsaid() {
        python("np.save('three', np.zeros((3, 5, 6), 'u1'))");
        Dataset dataset = opened("three.npy", {.axes = "tyx"});
        dataset.frameTimes = {0, 1, 5};
        for (const char* name : {"times.nii", "times.mha", "times.zarr"})
            VERIFY_CONTAINS(saved(dataset, name), "the uneven times of the frames");
        QCOMPARE(saved(dataset, "times.nrrd"), "");
        QVERIFY(readFile("times.nrrd").find("2.5") == std::string::npos);
        QCOMPARE(opened("times.nrrd").frameTimes, (Values{0, 1, 5}));
    }
};

const bool arrayWritingTestRegistered = registerTest<ArrayWritingTest>(Runs::Once);

}  // namespace texelscope::test

#include "ArrayWritingTest.moc"
