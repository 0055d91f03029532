#include "core/data/geometry/Affine.h"
#include "core/io/Save.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class MicroscopyTest : public QObject {
    Q_OBJECT

    static void make(const QString& script) { python("import struct, tifffile\n" + script); }

private Q_SLOTS:
    void aMetaMorphStackHasItsPlanesAndCalibration() {
        make(R"(
a = np.arange(120, dtype='u2').reshape(5, 4, 6)
for name, distance in ('depths', 3), ('times', 0):
    planes = b''.join(struct.pack('<6I', distance, 2, 2451545, 1500 * n, 0, 0) for n in range(5)); at = 8 + a.nbytes + len(planes)
    extra = struct.pack('<8I', 3, 1, 4, at + 32, 5, at + 40, 6, at + 48) + struct.pack('<5I4s', 1, 4, 1, 2, 3, b'um')
    tags = [(256, 3, 1, 6), (257, 3, 1, 4), (258, 3, 1, 16), (259, 3, 1, 1), (262, 3, 1, 1), (273, 4, 1, 8), (278, 3, 1, 4), (279, 4, 1, 48), (33628, 4, 4, at), (33629, 5, 5, 8 + a.nbytes)]
    open(name + '.stk', 'wb').write(b'II*\0' + struct.pack('<I', at + len(extra)) + a.tobytes() + planes + extra + struct.pack('<H', len(tags))
                                    + b''.join(struct.pack('<HHII', *tag) for tag in tags) + bytes(4))
    with tifffile.TiffFile(name + '.stk') as file:
        assert file.series[0].axes[0] == 'TZ'[distance > 0] and (file.asarray() == a).all() and file.stk_metadata['YCalibration'] == 0.5
)");
        QCOMPARE(valuesOf(opened("depths.stk")), ramp(120));
        QCOMPARE(opened("depths.stk").geometry.spacing, (Real3{0.25, 0.5, 1.5}));
        QCOMPARE(opened("depths.stk").geometry.unit, "µm");
        QCOMPARE(allValuesOf(opened("times.stk")), ramp(120));
        QCOMPARE(opened("times.stk").frameTimes, (Values{0, 1.5, 3, 4.5, 6}));
    }

    void aZeissLsmHasItsAxesAndVoxelSize() {
        make(R"(
a = np.arange(2 * 3 * 4 * 5 * 2, dtype='u2').reshape(2, 3, 4, 5, 2).transpose(0, 1, 4, 2, 3)
record = bytearray(512); struct.pack_into('<I9i3d', record, 0, 0x0400494C, 512, 5, 4, 3, 2, 2, 2, 4, 3, 0.25e-6, 0.5e-6, 2e-6)
struct.pack_into('<H', record, 88, 6); struct.pack_into('<d', record, 112, 30)
for name, options in ('plain', {}), ('strips', dict(rowsperstrip=1)):
    with tifffile.TiffWriter(name + '.lsm') as file:
        for n, page in enumerate(a.reshape(6, 2, 4, 5)):
            file.write(page, metadata=None, planarconfig='separate', photometric='minisblack', extratags=[(34412, 'B', 512, bytes(record))] * (n == 0), **options)
            file.write(np.zeros((3, 3, 4), 'u1'), metadata=None, subfiletype=1, photometric='rgb', planarconfig='separate')
)");
        for (const char* name : {"plain.lsm", "strips.lsm"}) {
            const Dataset stack = opened(name);
            QCOMPARE(stack.layout, (Layout{{{5, 4, 3}, 2, ScalarType::UInt16}, 2}));
            QCOMPARE(allValuesOf(stack), ramp(240));
            QVERIFY(lengthOf(stack.geometry.spacing - Real3{0.25, 0.5, 2}) < 1e-12);
            QCOMPARE(stack.frameTimes, (Values{0, 30}));
            QCOMPARE(silentCutOf(name), 0);
        }
    }

    void tifffilesAxesAreFollowedInAnyOrder() {
        const QStringList names = python(R"(
import itertools, tifffile
a = np.arange(2 * 3 * 6 * 7 * 5, dtype='u2').reshape(2, 3, 6, 7, 5)
for n, order in enumerate(list(itertools.permutations(range(5)))[::5]):
    axes = ''.join('TZYXC'[axis] for axis in order); print(axes + '.tif')
    tifffile.imwrite(axes + '.tif', a.transpose(order), metadata=dict(axes=axes), truncate=n % 2 == 0)
with tifffile.TiffWriter('two.tif') as file:
    for frame in a: file.write(frame, metadata=dict(axes='ZYXC'))
with tifffile.TiffWriter('appended.tif') as file:
    for plane in a[0]: file.write(plane[..., 0])
)")
                                      .split('\n');
        QCOMPARE(names.size(), 24);
        for (const QString& name : names) {
            QVERIFY2(opened(name.toStdString()).layout == (Layout{{{7, 6, 3}, 5, ScalarType::UInt16}, 2}),
                     qPrintable(name));
            QVERIFY2(allValuesOf(opened(name.toStdString())) == ramp(1260), qPrintable(name));
        }
        QCOMPARE(silentCutOf("TZYXC.tif"), 0);
        QCOMPARE(valuesOf(opened("two.tif", "series 1", {})), ramp(630, 630));
        QCOMPARE(opened("appended.tif").layout.image.size, (Index3{7, 6, 3}));
    }

    void levelsBelowAPageAreFoundInAnyOrderAndShape() {
        make(R"(
a = np.arange(32 * 40, dtype='u2').reshape(32, 40)
for name, levels in ('unsorted', [a, a[::4, ::4], a[::2, ::2]]), ('narrow', [a, a[:, ::2], a[::4, ::4]]), ('thumbnail', [a[::8, ::8], a, a[::2, ::2], a[::4, ::4]]):
    with tifffile.TiffWriter(name + '.tif') as file:
        for n, level in enumerate(levels): file.write(level, subifds=len(levels) - 1 if n == 0 else None, subfiletype=int(level is not a), metadata=None)
np.save('smallest', a[::4, ::4])
)");
        for (const char* name : {"unsorted.tif", "narrow.tif", "thumbnail.tif"}) {
            QCOMPARE(valuesOf(opened(name)), ramp(1280));
            QCOMPARE(valuesOf(opened(name), {.level = 2}), valuesOf(opened("smallest.npy")));
        }
    }

    void onlyAStepThatTheFileLacksIsMarkedAsAssumed() {
        make(R"(
a = np.zeros((5, 6, 7), 'u1')
tifffile.imwrite('ij.tif', a, imagej=True, resolution=(4, 4), metadata=dict(axes='ZYX', unit='micron'))
tifffile.imwrite('cm.tif', a, resolution=(100, 100), resolutionunit=3)
tifffile.imwrite('flat.ome.tif', a, metadata=dict(axes='ZYX', PhysicalSizeX=2, PhysicalSizeY=2))
)");
        QCOMPARE(opened("ij.tif").geometry.spacing, (Real3{0.25, 0.25, 1}));
        QVERIFY(!opened("ij.tif").geometry.sliceStepAssumed && opened("ij.tif").warnings.empty());
        for (const char* name : {"cm.tif", "flat.ome.tif"}) {
            QVERIFY(opened(name).geometry.sliceStepAssumed);
            QVERIFY(!opened(name, {.spacing = Real3{1, 1, 2}}).geometry.sliceStepAssumed);
            for (const char* copy : {"copy.ome.tif", "copy.nc", "copy.zarr", "copy.nrrd"}) {
                save(opened(name), copy, {.replace = true});
                QVERIFY2(opened(copy).geometry.sliceStepAssumed, copy);
            }
            const Real3 spacing = opened(name).geometry.spacing;
            QCOMPARE(opened("copy.nrrd").geometry.spacing, (Real3{spacing.x, spacing.y, 1}));
            QCOMPARE(opened("copy.nrrd").geometry.unit, opened(name).geometry.unit);
            const Dataset placed = opened(name, {.origin = Real3{1, 2, 3}});
            for (const char* copy : {"placed.nrrd", "placed.nii", "placed.mha"})
                VERIFY_CONTAINS(warningsOf({.warnings = save(placed, copy, {.replace = true})}),
                                "is a guess");
        }
    }

    void aRenamedOmeTiffIsStillItsOwnFile() {
        make(R"(
tifffile.imwrite('renamed.tif', np.array([[7]], 'u1'), metadata=None, description=
                 '<OME><Image><Pixels><TiffData IFD="0"><UUID FileName="old.tif">1</UUID></TiffData></Pixels></Image></OME>')
)");
        QCOMPARE(valuesOf(opened("renamed.tif")), Values{7});
    }

    void anImarisFileIsOneImageWithoutItsPadding() {
        python(R"(
import h5py
def describe(group, **values): group.attrs.update({key: np.array(list(str(value)), 'S1') for key, value in values.items()})
a = np.arange(2 * 3 * 6 * 10 * 2, dtype='u2').reshape(2, 3, 6, 10, 2)
with h5py.File('cells.ims', 'w') as file:
    for level, t, c in np.ndindex(2, 2, 2):
        own = a[t, :, ::level + 1, ::level + 1, c]; group = file.create_group(f'DataSet/ResolutionLevel {level}/TimePoint {t}/Channel {c}')
        group.create_dataset('Data', data=np.pad(own, [(0, -n % 4) for n in own.shape]), chunks=(4, 4, 4), compression='gzip'); group['Histogram'] = np.zeros(256)
        describe(group, **{'ImageSize' + axis: n for axis, n in zip('ZYX', own.shape)})
    describe(file.create_group('DataSetInfo/Image'), Unit='um', ExtMin0=10, ExtMax0=15, ExtMin1=0, ExtMax1=1.5, ExtMin2=0, ExtMax2=6)
    describe(file.create_group('DataSetInfo/Channel 1'), Name='GFP, long', Color='0.000 1.000 0.000')
    describe(file.create_group('DataSetInfo/TimeInfo'), TimePoint1='2020-01-31 23:59:59.500', TimePoint2='2020-02-01 00:00:01.000')
)");
        const Dataset cells = opened("cells.ims");
        QCOMPARE(cells.layout,
                 (Layout{{{10, 6, 3}, 2, ScalarType::UInt16}, 2, 1, 1, 2, {{10, 6, 3}, {5, 3, 3}}}));
        QCOMPARE(allValuesOf(cells), ramp(720));
        QCOMPARE(valuesOf(cells, {.frame = 1, .level = 1}).at(3), 365);
        QCOMPARE(cells.geometry.worldPosition({1, 0, 1}), (Real3{10.75, 0.125, 3}));
        QVERIFY(cells.channelNames.at(1) == "GFP, long" && cells.channelDisplays.at(1).colour == 0x00ff00U);
        QCOMPARE(cells.frameTimes, (Values{0, 1.5}));
    }

    void omeZarrIsReadInItsOldAndFreeForms() {
        python(R"(
import json, zarr
a = np.arange(210, dtype='u2').reshape(5, 6, 7)
old = zarr.open_group('old.zarr', 'w'); old.array('0', a[None, None], chunks=(1, 1, 2, 4, 4), dimension_separator='/')
old.attrs['multiscales'] = [dict(version='0.2', datasets=[dict(path='0')])]
description = json.load(open('old.zarr/0/.zarray')); del description['dimension_separator']; json.dump(description, open('old.zarr/0/.zarray', 'w'))
image = dict(version='0.4', axes=[dict(name=name, type='space', unit='micrometer') for name in ('depth', 'column', 'across')],
             datasets=[dict(path='0', coordinateTransformations=[dict(type='scale', scale=[3, 2, 1])])])
named = zarr.open_group('named.zarr', 'w'); named.create_group('labels').attrs['labels'] = ['cells']
for group in named, named.create_group('labels/cells'): group['0'] = a; group.attrs['multiscales'] = [image]
)");
        QCOMPARE(valuesOf(opened("old.zarr")), ramp(210));
        const Dataset named = opened("named.zarr");
        QVERIFY(named.axes == "zyx" && named.geometry.spacing == (Real3{1, 2, 3}) &&
                named.kind == ValueKind::Quantity);
        QCOMPARE(opened("named.zarr", "labels/cells", {}).kind, ValueKind::Labels);
    }
};

const bool microscopyTestRegistered = registerTest<MicroscopyTest>(Runs::Once);

}  // namespace texelscope::test

#include "MicroscopyTest.moc"
