#include "core/data/sources/Selection.h"
#include "core/engine/analysis/Statistics.h"
#include "core/io/Save.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class VdbTest : public QObject {
    Q_OBJECT

    /// Runs a script that has OpenVDB as `vdb`, and `dense`, which gives a grid's active box in the order z,
    /// y, x.
    static QString withOpenVdb(const QString& script) {
        return python(R"(
import pyopenvdb as vdb
def dense(grid):
    first, last = np.array(grid.evalActiveVoxelBoundingBox())
    values = np.zeros((*(last - first + 1), *np.shape(grid.background)), bool if grid.valueTypeName == 'bool' else 'f4')
    grid.copyToArray(values, ijk=first.tolist())
    return values.swapaxes(0, 2)
)" + script);
    }

    static Values expectedOf(const std::string& grid) { return valuesOf(opened(grid + ".npy")); }

private Q_SLOTS:
    void initTestCase() {
        withOpenVdb(R"(
random = np.random.default_rng(7)
ball = vdb.createLevelSetSphere(4.0, (-3, 1, 2), 0.125)
smoke, wind, solid = vdb.FloatGrid(0.25), vdb.Vec3SGrid(), vdb.BoolGrid()
smoke.copyFromArray(random.random((9, 20, 11), 'f4'), ijk=(-5, 4090, 3))
smoke.fill((8, 4096, 8), (23, 4103, 31), 2.0)
smoke.saveFloatAsHalf = True
smoke.transform = vdb.createLinearTransform([[0, 2, 0, 0], [-1, 0, 0, 0], [0, 0, 3, 0], [10, 20, 30, 1]])
wind.copyFromArray(random.random((6, 5, 12, 3), 'f4'), ijk=(-2, -2, -2))
solid.copyFromArray(random.random((10, 9, 8)) > 0.5)
twin = ball.copy()
for name, grid in dict(ball=ball, smoke=smoke, wind=wind, solid=solid, twin=twin).items():
    grid.name = name
vdb.write('all.vdb', [ball, smoke, wind, solid, twin])
for grid in vdb.readAll('all.vdb')[0]:
    np.save(grid.name + '.npy', dense(grid).astype('f4').ravel())
)");
    }

    void eachGridIsItsActiveBox_data() {
        QTest::addColumn<QString>("conversion");
        for (const char* const conversion : {"", "--force", "--blosc", "--zip"})
            QTest::addRow("NanoVDB %s", conversion) << conversion;
    }
    void eachGridIsItsActiveBox() {
        QFETCH(const QString, conversion);
        const std::string file = conversion.isEmpty() ? "all.vdb" : conversion.mid(2).toStdString() + ".nvdb";
        if (!conversion.isEmpty())
            QCOMPARE(runProgram("nanovdb_convert", {conversion, "all.vdb", file.c_str()}).status, 0);
        const Contents contents = openPath(file);
        QCOMPARE(contents.datasets.size(), 5);
        for (const Dataset& grid : contents.datasets)
            QVERIFY2(valuesOf(grid) == expectedOf(grid.name), grid.name.c_str());
        const Geometry geometry = opened(file, "smoke", {}).geometry;
        QVERIFY(lengthOf(geometry.worldPosition({1, 2, 3}) - Real3{10 - 4092, 20 - 8, 30 + 18}) < 1e-9);
        QVERIFY(opened(file, "ball", {}).isSignedDistance &&
                opened(file, "solid", {}).kind == ValueKind::Mask);
    }

    void aStaleBoxInTheMetadataCropsNothing() {
        python(R"(
import struct
stored = bytearray(open('all.vdb', 'rb').read())
value = stored.index(b'vec3i', stored.index(b'file_bbox_max')) + len('vec3i') + 4
stored[value:value + 12] = struct.pack('<3i', -20, 0, 0)
open('stale.vdb', 'wb').write(stored)
)");
        QVERIFY(valuesOf(opened("stale.vdb", "ball", {})) == expectedOf("ball"));
    }

    void aNanoGridWithoutStatisticsHasAllItsLeaves() {
        withOpenVdb(R"(
grid = vdb.FloatGrid()
grid.copyFromArray(np.full((16, 8, 8), 3, 'f4'), ijk=(-8, 0, 8))
vdb.write('leaves.vdb', [grid])
)");
        QCOMPARE(runProgram("nanovdb_convert", {"--stats", "none", "leaves.vdb", "bare.nvdb"}).status, 0);
        QCOMPARE(valuesOf(opened("bare.nvdb")), Values(1024, 3));
    }

    void quantisedGridsAreWithinTheirStep() {
        for (const auto& [option, step] :
             {std::pair("--fp4", 0.75 / 15), {"--fp8", 0.75 / 255}, {"--fp16", 2e-5}, {"--fpN", 0.05}}) {
            QCOMPARE(
                runProgram("nanovdb_convert", {"-f", option, "-g", "ball", "all.vdb", "few.nvdb"}).status, 0);
            QVERIFY2(largestDifference(valuesOf(opened("few.nvdb")), expectedOf("ball")) <= step, option);
        }
    }

    void aStreamOfNegativeLengthIsDamage() {
        QCOMPARE(runProgram("nanovdb_convert", {"--zip", "-g", "ball", "all.vdb", "bad.nvdb"}).status, 0);
        // The stream's length follows the segment's header, the grid's entry and its name.
        writeFile("bad.nvdb", readFile("bad.nvdb").replace(16 + 176 + sizeof "ball", 8, 8, '\xff'));
        VERIFY_CONTAINS(errorFromReading("bad.nvdb"), "a compressed grid has a negative length");
    }

    void blockMeansAreThoseOfTheDenseGrid() {
        const Dataset ball = opened("all.vdb", "ball", {});
        const Index3 factor{3, 16, 5};
        const Region all = ball.layout.image.region();
        const std::vector<Region> blocks = splitIntoTiles(all, factor);
        std::vector<float> means(blocks.size());
        ball.source->sparse({})->readBlockMeans(factor, std::as_writable_bytes(std::span(means)), {});
        const Values dense = expectedOf("ball");
        for (const Region& block : blocks) {
            double sum = 0;
            for (const Region& voxel : splitIntoSlabs(block, 1)) sum += dense[all.offsetOf(voxel.begin)];
            const float mean =
                means[Region::whole(all.rounded(factor).end / factor).offsetOf(block.begin / factor)];
            QVERIFY(std::abs(mean - (sum / static_cast<double>(block.texels()))) < 1e-6);
        }
    }

    void aHugeSparseGridIsReadByRegion() {
        withOpenVdb(R"(
grid = vdb.FloatGrid()
grid.fill((0, 0, 0), (4095, 4095, 127), 1.0)
grid.getAccessor().setValueOn((4000, 3000, 4095), 5.0)
vdb.write('huge.vdb', [grid])
)");
        const ScopedHostBudget budget(16 << 20);
        const Dataset huge = opened("huge.vdb");
        QCOMPARE(huge.layout.image.size, (Index3{4096, 4096, 4096}));
        Values column(4096);
        std::fill_n(column.begin(), 128, 1);
        column.back() = 5;
        QVERIFY(valuesOf(selected(huge, {.region = Region{{4000, 3000, 0}, {4001, 3001, 4096}}})) == column);

        Engine engine(engineOptions());
        const auto [found, counted] = engine.call([&](DeviceContext& context, const Task& task) {
            return std::pair(statistics(context, imageOf(huge), 0, task),
                             histogram(context, imageOf(huge), std::array{0}, {0, 6}, 6, task));
        });
        constexpr std::int64_t ones = std::int64_t{1} << 31;
        QCOMPARE(counted.bins, (std::vector<std::int64_t>{(31 * ones) - 1, ones, 0, 0, 0, 1}));
        QCOMPARE(found.mean, (ones + 5.0) / (32 * ones));
        QCOMPARE(found.deviation, std::sqrt(((ones + 25.0) / (32 * ones)) - (found.mean * found.mean)));
    }

    void numberedFilesAreFramesOverTheBoxOfThemAll() {
        withOpenVdb(R"(
import os
os.mkdir('puff')
for frame in range(3):
    grid = vdb.FloatGrid()
    grid.name = 'density'
    grid.transform.translate((2 * frame, 0, 0))
    if frame:
        grid.fill((0, 0, 0), (frame - 1, 0, 0), float(frame))
    vdb.write(f'puff/puff.{frame + 11:04}.vdb', [grid])
)");
        const Dataset puff = opened("puff", {.asFrames = true});
        QCOMPARE(allValuesOf(puff), (Values{0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 2, 2}));
        QCOMPARE(puff.frameTimes, (Values{11, 12, 13}));
        QCOMPARE(puff.geometry.origin.x, 2);
    }

    void openVdbReadsWhatIsWritten() {
        const std::vector<Dataset> grids = openPath("all.vdb").datasets;
        QCOMPARE(textsOf(save(grids, 0, "again.vdb", {})), std::vector<std::string>());
        Dataset plain = datasetOf({{3, 2, 2}, 1, ScalarType::UInt8}, {0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0});
        plain.name = "plain.npy";
        plain.geometry = {.spacing = {1, 2, 3}, .origin = {4, 5, 6}};
        save(plain, "plain.vdb", {});
        QCOMPARE(withOpenVdb(R"(
for old in vdb.readAll('all.vdb')[0]:
    new = vdb.read('again.vdb', old.name)
    assert (dense(new) == dense(old)).all() and new.background == old.background and new.gridClass == old.gridClass, old.name
    assert np.allclose(new.transform.indexToWorld((1, 2, 3)), old.transform.indexToWorld((1, 2, 3)))
plain = vdb.read('plain.vdb', 'density')
print(vdb.read('again.vdb', 'ball').activeVoxelCount() == vdb.read('all.vdb', 'ball').activeVoxelCount(),
      dense(plain).shape, dense(plain)[0, 1, 1], plain.transform.indexToWorld((1, 1, 1)))
)"),
                 "True (2, 2, 3) 7.0 (5.0, 7.0, 9.0)");
    }
};

const bool vdbTestRegistered = registerTest<VdbTest>(Runs::Once);

}  // namespace texelscope::test

#include "VdbTest.moc"
