#include "core/io/Save.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class MissingDataTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyMarkOfCfMasksWhatNetCdf4Masks() {
        python(R"(
import h5py, netCDF4, zarr
cases = [('i2', dict(valid_range=[0, 100])), ('f4', dict(valid_min=0.1)), ('u2', dict(valid_max=50)), ('f4', dict(_FillValue=-99, missing_value=20)),
         ('i4', dict(missing_value=[10, 120])), ('f8', dict(_FillValue=10, valid_range=[-100, 100])), ('i2', dict(valid_range=[0, 100], scale_factor=0.5))]
group = zarr.open_group('all.zarr', 'w')
with netCDF4.Dataset('all.nc', 'w') as file, h5py.File('all.h5', 'w') as other:
    file.createDimension('y', 2); file.createDimension('x', 3)
    for n, (kind, marks) in enumerate(cases):
        stored = np.array([[10, 20, 120], [-99, 0.1, 100]]).astype('i4' if kind == 'u2' else kind).astype(kind)
        typed = {key: np.array(value, 'f8' if key == 'scale_factor' else kind) for key, value in marks.items()}
        other[f'v{n}'] = group[f'v{n}'] = stored; other[f'v{n}'].attrs.update(typed); group[f'v{n}'].attrs.update(marks)
        v = file.createVariable(f'v{n}', kind, ('y', 'x'), fill_value=typed.pop('_FillValue', None)); v[:] = stored; v.setncatts(typed)
        np.save(f'v{n}', v[:].astype('f8').filled(np.nan))
)");
        for (const char* name : {"all.nc", "all.h5", "all.zarr"}) {
            const Contents contents = openPath(name);
            QCOMPARE(contents.datasets.size(), 7);
            for (const Dataset& dataset : contents.datasets)
                QVERIFY2(largestDifference(valuesOf(dataset), valuesOf(opened(dataset.name + ".npy"))) == 0,
                         (name + dataset.name).c_str());
        }
    }

    void integersStayIntegersUnlessSomeWereNeverWritten() {
        python(R"(
import netCDF4
for kind in 'NETCDF3_CLASSIC', 'NETCDF4':
    with netCDF4.Dataset(kind + '.nc', 'w', format=kind) as file:
        file.createDimension('y', 2); file.createDimension('x', 2)
        file.createVariable('part', 'i4', ('y', 'x'))[0] = 1
        file.createVariable('whole', 'i2', ('y', 'x'))[:] = 1
        v = file.createVariable('unpacked', 'i2', ('y', 'x')); v[:] = [[-10, 0], [10, 20]]
        v.setncatts(dict(scale_factor=0.5, add_offset=300.0, valid_range=[298.0, 305.0]))
)");
        for (const char* name : {"NETCDF3_CLASSIC.nc", "NETCDF4.nc"}) {
            QCOMPARE(largestDifference(valuesOf(opened(name, "part", {})), {1, 1, NAN, NAN}), 0);
            QCOMPARE(opened(name, "whole", {}).valueType(), ScalarType::Int16);
            QCOMPARE(largestDifference(valuesOf(opened(name, "unpacked", {})), {NAN, 300, 305, NAN}), 0);
        }
        const Warnings warnings =
            save(datasetOf({{2, 1, 1}, 1, ScalarType::UInt16}, {1, 65535}), "bright.nc", {});
        VERIFY_CONTAINS(warningsOf({.warnings = warnings}), "65535");
        QCOMPARE(valuesOf(opened("bright.nc")), (Values{1, 65535}));
    }

    void zarrsFillValuesAreReadInEverySpelling() {
        python(R"(
import base64, json, os, struct
for name, kind, fill, attributes in [('bits', 'float32', '0x3f800000', {}), ('whole', 'int16', -7.0, {}), ('complex', 'complex64', [1, 'NaN'], {}),
                                     ('xarray', 'float32', -9999, dict(_FillValue=base64.b64encode(struct.pack('<d', -9999)).decode()))]:
    os.mkdir(name + '.zarr')
    json.dump(dict(zarr_format=3, node_type='array', shape=[1, 1], data_type=kind, fill_value=fill, attributes=attributes, codecs=['bytes'],
                   chunk_grid=dict(name='regular', configuration=dict(chunk_shape=[1, 1])), chunk_key_encoding=dict(name='default')), open(name + '.zarr/zarr.json', 'w'))
)");
        QCOMPARE(valuesOf(opened("bits.zarr")), Values{1});
        QCOMPARE(valuesOf(opened("whole.zarr")), Values{-7});
        QCOMPARE(largestDifference(valuesOf(opened("complex.zarr")), {1, NAN}), 0);
        QVERIFY(std::isnan(valuesOf(opened("xarray.zarr")).front()));
    }

    void aGeoTiffHasItsPlaceItsScaleAndItsHoles() {
        python(R"(
import tifffile
a = np.array([[-9999, 2], [4, 6]], 'i2'); hole = (42113, 's', 0, '-9999')
tifffile.imwrite('map.tif', a, metadata=None, extratags=[hole, (33550, 'd', 3, (30, 20, 0)), (33922, 'd', 6, (0, 0, 0, 500, 900, 0)),
    (34735, 'H', 8, (1, 1, 0, 1, 3076, 0, 1, 9001)), (42112, 's', 0, '<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>')])
tifffile.imwrite('sparse.tif', iter([np.ones((16, 16), 'i2'), None]), shape=(16, 32), dtype='i2', tile=(16, 16), metadata=None, extratags=[hole])
with tifffile.TiffWriter('masked.tif') as file:
    file.write(a, metadata=None); file.write(a != 4, subfiletype=4, photometric='mask', metadata=None)
)");
        const Dataset map = opened("map.tif");
        QCOMPARE(largestDifference(valuesOf(map), {NAN, 1, 2, 3}), 0);
        QCOMPARE(map.geometry.worldPosition({1, 1, 0}), (Real3{545, 870, 0}));
        QVERIFY(map.geometry.unit == "m" && map.geometry.yUp);
        QVERIFY(valuesOf(opened("sparse.tif")).front() == 1 &&
                std::isnan(valuesOf(opened("sparse.tif")).back()));
        QCOMPARE(largestDifference(valuesOf(opened("masked.tif")), {-9999, 2, NAN, 6}), 0);
    }
};

const bool missingDataTestRegistered = registerTest<MissingDataTest>(Runs::Once);

}  // namespace texelscope::test

#include "MissingDataTest.moc"
