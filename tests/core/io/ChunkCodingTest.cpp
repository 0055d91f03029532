#include "core/io/Save.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class ChunkCodingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void zarrsFiltersGiveWhatZarrReads() {
        python(R"(
import numcodecs as codecs, zarr
noise = np.random.default_rng(2).normal(0, 900, (7, 9)); group = zarr.open_group('all.zarr', 'w')
for n, (kind, filters) in enumerate([('u2', [codecs.Delta('u2')]), ('>i4', [codecs.Delta('>i4', 'i2'), codecs.Shuffle(2)]), ('f4', [codecs.Delta('f4')]),
        ('f4', [codecs.FixedScaleOffset(-5, 3, 'f4', 'i2')]), ('f8', [codecs.Quantize(1, 'f8', 'f4')]), ('f4', [codecs.BitRound(5)]), ('f8', [codecs.AsType('f2', 'f8')]),
        ('?', [codecs.PackBits()]), ('i2', [codecs.CRC32()]), ('i2', [codecs.Adler32()]), ('c16', [codecs.Shuffle(16)]), ('>c8', None)]):
    values = noise > 0 if kind == '?' else noise + 1j * noise[::-1] if 'c' in kind else noise.astype('i4') if kind == 'u2' else noise
    np.save(str(n), group.array(str(n), values.astype(kind), chunks=(4, 5), order='CF'[n % 2], filters=filters)[:])
)");
        const Contents contents = openPath("all.zarr");
        QCOMPARE(contents.datasets.size(), 12);
        for (const Dataset& dataset : contents.datasets) {
            const Dataset expected = opened(dataset.name + ".npy");
            QVERIFY2(dataset.layout == expected.layout && valuesOf(dataset) == valuesOf(expected),
                     dataset.name.c_str());
            QCOMPARE(dataset.kind, dataset.name == "7" ? ValueKind::Mask : ValueKind::Quantity);
        }
    }

    void hdf5sChecksumsAreVerifiedWhereverTheyStand() {
        python(R"(
import h5py, netCDF4
a = np.arange(7 * 9, dtype='u1').reshape(7, 9)
with h5py.File('sums.h5', 'w', userblock_size=1 << 14) as file:
    for method in 'lzf', 'gzip', None: file.create_dataset(str(method), data=a, compression=method, shuffle=True, fletcher32=True)
with netCDF4.Dataset('sums.nc', 'w') as file:
    file.createDimension('y', 7); file.createDimension('x', 9); file.createVariable('a', 'f8', ('y', 'x'), zlib=True, fletcher32=True)[:] = a
whole = open('sums.h5', 'rb').read(); at = whole.rindex(a.tobytes()); open('damaged.h5', 'wb').write(whole[:at] + b'\1' + whole[at + 1:])
)");
        QCOMPARE(openPath("sums.h5").datasets.size(), 3);
        for (const Dataset& dataset : openPath("sums.h5").datasets) QCOMPARE(valuesOf(dataset), ramp(63));
        QCOMPARE(valuesOf(opened("sums.nc")), ramp(63));
        VERIFY_CONTAINS(errorFromReading("damaged.h5"), "checksum");
    }

    void detectorsLz4AndBitshuffleAreUndone() {
        python(R"(
import h5py, numcodecs, struct
a = np.arange(7 * 11, dtype='u2') * 700
def block(data): packed = numcodecs.LZ4().encode(data)[4:]; return struct.pack('>I', len(packed)) + packed
def planes(part): return np.packbits(np.unpackbits(part.view('u1').reshape(-1, 2), 1, bitorder='little').T, bitorder='little').tobytes()
head = struct.pack('>QI', a.nbytes, 64)
with h5py.File('detector.h5', 'w') as file:
    for number, data in (32004, b''.join(block(a[at:at + 32]) for at in (0, 32, 64))), (32008, b''.join(block(planes(a[:72][at:at + 32])) for at in (0, 32, 64)) + a[72:].tobytes()):
        file.create_dataset(str(number), (7, 11), 'u2', chunks=(7, 11), compression=number, compression_opts=(0, 3, 2, 32, 2), allow_unknown_filter=True).id.write_direct_chunk((0, 0), head + data)
np.save('detector', a.reshape(7, 11))
)");
        for (const char* name : {"32004", "32008"})
            QCOMPARE(valuesOf(opened("detector.h5", name, {})), valuesOf(opened("detector.npy")));
    }

    void complexNumbersAreTwoChannelsHoweverShortTheAxes() {
        python("import h5py\nwith h5py.File('wave.h5', 'w') as file: "
               "file.create_dataset('a', data=np.full((3, 2), 1 + 2j), shuffle=True, compression='gzip')");
        QCOMPARE(opened("wave.h5").layout.image, (ImageShape{{2, 3, 1}, 2, ScalarType::Float64}));
        QCOMPARE(valuesOf(opened("wave.h5")).back(), 2);
        QCOMPARE(opened("wave.h5", {.axes = "tx"}).layout.frames, 3);
    }
};

const bool chunkCodingTestRegistered = registerTest<ChunkCodingTest>(Runs::Once);

}  // namespace texelscope::test

#include "ChunkCodingTest.moc"
