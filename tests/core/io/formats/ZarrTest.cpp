#include <random>

#include "core/data/sources/Selection.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class ZarrTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyCompressorAndOrderOfVersion2GivesItsValues() {
        python(R"(
import numcodecs as codecs, zarr
a = np.arange(7 * 9 * 11).reshape(7, 9, 11)
group = zarr.open_group('all.zarr', 'w')
for n, compressor in enumerate([None, codecs.Blosc('zstd', shuffle=2), codecs.Blosc(), codecs.Zstd(), codecs.GZip(), codecs.Zlib(), codecs.LZ4(), codecs.BZ2(), codecs.LZMA()]):
    for order, kind, separator in ('C', '<u2', '.'), ('F', '>f4', '/'):
        group.array(f'{n}/{order}', a.astype(kind), chunks=(3, 4, 5), compressor=compressor, order=order, dimension_separator=separator,
                    filters=[codecs.Shuffle(int(kind[2]))] if n == 5 else None)
zarr.open('sparse.zarr', 'w', shape=(2, 2), chunks=(1, 2), dtype='f4', fill_value=np.nan)[0] = 1
zarr.open('sparse.zarr').attrs['range'] = [np.nan, np.inf]
zarr.array(a, store='text.zarr', compressor=codecs.Base64())
)");
        const Contents contents = openPath("all.zarr");
        QCOMPARE(contents.datasets.size(), 18);
        for (const Dataset& dataset : contents.datasets)
            QVERIFY2(valuesOf(dataset) == ramp(693), dataset.name.c_str());
        QCOMPARE(largestDifference(valuesOf(opened("sparse.zarr/.zarray")), {1, 1, NAN, NAN}), 0);
        VERIFY_CONTAINS(errorFromReading("text.zarr"), "\"base64\" is not supported");
    }

    void anyRegionOfChunksIsThatRegionOfTheWhole() {
        std::mt19937 random(6);
        for (const char* name : {"all.zarr/2/C", "all.zarr/3/F"}) {
            const Dataset whole = opened(name);
            for (int trial = 0; trial < 100; ++trial) {
                Region region;
                for (int axis = 0; axis < 3; ++axis) {
                    region.begin[axis] = std::uniform_int_distribution<std::int64_t>(
                        0, whole.layout.image.size[axis] - 1)(random);
                    region.end[axis] = std::uniform_int_distribution<std::int64_t>(
                        region.begin[axis] + 1, whole.layout.image.size[axis])(random);
                }
                Values expected;
                for (const Region& texel : splitIntoSlabs(region, 1))
                    expected.push_back(
                        static_cast<double>(whole.layout.image.region().offsetOf(texel.begin)));
                QCOMPARE(valuesOf(selected(whole, {.region = region})), expected);
            }
        }
    }

    void version3ReadsShardsByTheirIndex() {
        python(R"(
import gzip, itertools, json, os, numcodecs, zstandard
def crc32c(data):
    crc = 0xffffffff
    for byte in data:
        crc ^= byte
        for _ in range(8): crc = crc >> 1 ^ 0x82f63b78 * (crc & 1)
    return (crc ^ 0xffffffff).to_bytes(4, 'little')
a = np.pad(np.arange(35, dtype='>i2').reshape(5, 7), ((0, 3), (0, 1))); a[:2, :2] = 99
for name, pack, start in ('zstd', zstandard.compress, False), ('gzip', gzip.compress, True), ('blosc', numcodecs.Blosc().encode, False):
    inner = [dict(name='transpose', configuration=dict(order=[1, 0])), dict(name='bytes', configuration=dict(endian='big')), dict(name=name)]
    for y, x in itertools.product([0, 4], [0, 4]):
        chunks = [bytes(pack(a[y + j:y + j + 2, x + i:x + i + 2].T.tobytes())) for j in (0, 2) for i in (0, 2)]
        index = np.array([[68 * start + sum(map(len, chunks[:n])), len(chunks[n])] for n in range(4)], '<i8')
        if y + x == 0: index[0] = -1
        index = index.tobytes() + crc32c(index.tobytes())
        os.makedirs(f'{name}.zarr/c/{y // 4}', exist_ok=True); open(f'{name}.zarr/c/{y // 4}/{x // 4}', 'wb').write(index + b''.join(chunks) if start else b''.join(chunks) + index)
    json.dump(dict(zarr_format=3, node_type='array', shape=[5, 7], data_type='int16', fill_value=-4, chunk_key_encoding=dict(name='default'),
                   chunk_grid=dict(name='regular', configuration=dict(chunk_shape=[4, 4])),
                   codecs=[dict(name='sharding_indexed', configuration=dict(chunk_shape=[2, 2], codecs=inner, index_location='start' if start else 'end',
                                index_codecs=[dict(name='bytes', configuration=dict(endian='little')), dict(name='crc32c')]))]), open(name + '.zarr/zarr.json', 'w'))
)");
        Values expected = ramp(35);
        for (const int unwritten : {0, 1, 7, 8}) expected[unwritten] = -4;
        for (const std::string name : {"zstd.zarr", "gzip.zarr", "blosc.zarr"}) {
            QCOMPARE(valuesOf(opened(name)), expected);
            const std::string shard = readFile(name + "/c/1/1");
            writeFile(name + "/c/1/1", shard.substr(0, 80));
            VERIFY_CONTAINS(errorFromReading(name), "truncated");
        }
    }

    void aChunkThatIsCutOrAPipeIsAnError() {
        for (int compressor = 0; compressor < 9; ++compressor) {
            const std::string chunk = fmt::format("all.zarr/{}/C/1.1.1", compressor);
            writeFile(chunk, readFile(chunk).substr(0, 20));
            VERIFY_CONTAINS(errorFromReading(fmt::format("all.zarr/{}/C", compressor)), "truncated");
        }
        python("import os; os.mkfifo('sparse.zarr/1.0')");
        VERIFY_CONTAINS(errorFromReading("sparse.zarr"), "not a regular file");
    }

    void omeZarrHasItsLevelsAxesAndChannels() {
        python(R"(
import zarr
group = zarr.open_group('ome.zarr', 'w')
for level, side in enumerate([9, 5, 3]): group[f's{level}'] = np.full((2, 4, side, side), level, 'u1')
group.attrs['multiscales'] = [dict(version='0.4', axes=[dict(name='c', type='channel')] + [dict(name=n, type='space', unit='micrometer') for n in 'zyx'], datasets=[
    dict(path=f's{n}', coordinateTransformations=[dict(type='scale', scale=[1, 3, 0.5 * 2**n, 0.5 * 2**n]), dict(type='translation', translation=[0, 0, 0, 7])]) for n in range(3)])]
group.attrs['omero'] = dict(channels=[dict(label='DAPI', color='0000FF', window=dict(start=1, end=9)), dict(label='GFP')])
group['labels/cells'] = np.zeros((4, 9, 9), 'u1')
)");
        QCOMPARE(openPath("ome.zarr").datasets.size(), 2);
        const Dataset image = opened("ome.zarr");
        QCOMPARE(image.layout.imageAt(2), (ImageShape{{3, 3, 4}, 2}));
        QCOMPARE(valuesOf(image, {.level = 2}), Values(72, 2));
        QCOMPARE(image.geometry.worldPosition({2, 0, 1}), (Real3{8, 0, 3}));
        QCOMPARE(selected(image, {.level = 1}).geometry.spacing, (Real3{1, 1, 3}));
        QVERIFY(image.channelNames[0] == "DAPI" && image.channelDisplays[0].colour == 0xffU &&
                image.channelDisplays[0].window == (ValueRange{1, 9}));
    }

    void xarraysDimensionsAreRead() {
        python(R"(
import zarr
group = zarr.open_group('xarray.zarr', 'w')
for name, values, dimensions in ('time', [0, 6], ['time']), ('lat', [5, 7, 9], ['lat']), ('rain', np.full((2, 3, 2), -9), ['time', 'lat', 'lon']):
    group.array(name, values, fill_value=-9).attrs['_ARRAY_DIMENSIONS'] = dimensions
)");
        const Dataset rain = opened("xarray.zarr");
        QCOMPARE(rain.frameTimes, (Values{0, 6}));
        QVERIFY(rain.geometry.spacing.y == 2 && std::isnan(valuesOf(rain).front()));
    }
};

const bool zarrTestRegistered = registerTest<ZarrTest>(Runs::Once);

}  // namespace texelscope::test

#include "ZarrTest.moc"
