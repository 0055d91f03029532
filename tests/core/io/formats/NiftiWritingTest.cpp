#include "core/data/sources/Selection.h"
#include "core/engine/graph/Filtered.h"
#include "core/io/Save.h"
#include "tests/support/Reading.h"
#include "tests/support/Textures.h"

#include <QTest>

namespace texelscope::test {

class NiftiWritingTest : public QObject {
    Q_OBJECT

    /// Counts the texels that are read from another source.
    class CountingSource final : public Source {
    public:
        explicit CountingSource(std::shared_ptr<const Source> inner) : m_inner(std::move(inner)) {}

        void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
            texels += region.texels();
            m_inner->read(subresource, region, out);
        }

        mutable std::atomic<std::int64_t> texels = 0;

    private:
        std::shared_ptr<const Source> m_inner;
    };

    /// Writes a dataset, and returns the warnings.
    static QString written(const Dataset& dataset, const char* name,
                           const std::vector<std::string>& steps = {}) {
        Engine engine(engineOptions());
        std::filesystem::remove(name);
        return warningsOf({.warnings = save(filtered(engine, graphOf(dataset, steps)).dataset, name, {})});
    }

    /// The codes of the two spaces, the intent, the slice timing and the extensions' codes, as nibabel reads
    /// them.
    static QString headerOf(const QString& name) {
        return python(QString(R"(
import nibabel
h = nibabel.load('%1').header
print(h['sform_code'], h['qform_code'], h['intent_code'], h['intent_p1'], h['dim_info'], h['slice_code'], h['slice_duration'], h.extensions.get_codes()))")
                          .arg(name));
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import nibabel as nb
for name, order in ('map.nii.gz', '<'), ('big.nii', '>'):
    image = nb.Nifti1Image(np.arange(480, dtype='f4').reshape(6, 8, 10), None, nb.Nifti1Header(endianness=order))
    image.set_qform([[0, -2, 0, 5], [2, 0, 0, 6], [0, 0, 3, 7], [0, 0, 0, 1]], 1)
    image.set_sform([[-2.2, 0, 0, 90], [0, 2.1, 0, -126], [0, 0, 3.3, -72], [0, 0, 0, 1]], 4)
    h = image.header; h.set_intent('t test', (12,), 'contrast'); h.set_dim_info(slice=2); h['slice_code'] = 1; h['slice_duration'] = 0.25
    h.extensions += [nb.nifti1.Nifti1Extension(6, b'a comment'), nb.nifti1.Nifti1Extension(4, b'<AFNI_attributes/>')]
    image.to_filename(name)
for name, values, intent in ('warp.nii', np.ones((4, 5, 6, 1, 3), 'f4') * np.float32([1, 2, 3]), 1006), ('atlas.nii', np.arange(120, dtype='i2').reshape(4, 5, 6), 1002), ('echo.nii', np.full((4, 5, 6), 1 + 2j, 'c8'), 0):
    image = nb.Nifti1Image(values, np.eye(4)); image.header.set_intent(intent); image.to_filename(name)
)");
    }

    void aCopyKeepsBothSpacesTheIntentTheTimingAndTheExtensions() {
        for (const char* name : {"map.nii.gz", "big.nii"}) {
            QCOMPARE(written(opened(name), "copy.nii.gz"), "");
            QCOMPARE(headerOf("copy.nii.gz"), "4 1 3 12.0 48 1 0.25 [6, 4]");
            QCOMPARE(valuesOf(opened("copy.nii.gz")), valuesOf(opened(name)));
        }
        QCOMPARE(
            python("import nibabel\nprint(nibabel.load('copy.nii.gz').header.extensions[0].get_content())"),
            "b'a comment'");
    }

    void whatAFilterOrACropMakesUntrueIsDroppedAndNamed() {
        const Dataset map = opened("map.nii.gz");
        VERIFY_CONTAINS(written(map, "out.nii", {"gaussian"}),
                        "result: the intent, the header's extensions.");
        QCOMPARE(headerOf("out.nii"), "4 1 0 0.0 48 1 0.25 [6]");
        VERIFY_CONTAINS(written(map, "out.nii", {"rotate:z=20"}), "the name of the space");
        QCOMPARE(headerOf("out.nii"), "1 1 0 0.0 0 0 0.0 [6]");
        VERIFY_CONTAINS(written(opened("map.nii.gz", {.origin = Real3{}}), "out.nii"),
                        "the name of the space");

        VERIFY_CONTAINS(written(selected(map, {.region = Region{{1, 2, 3}, {5, 7, 9}}}), "out.nii"),
                        "slice timing");
        QCOMPARE(headerOf("out.nii"), "4 1 3 12.0 48 0 0.0 [6]");
        QCOMPARE(python(R"(
import nibabel as nb
whole, part, shift = nb.load('map.nii.gz'), nb.load('out.nii'), nb.affines.from_matvec(np.eye(3), [1, 2, 3])
print(np.allclose(part.get_sform(), whole.get_sform() @ shift, atol=1e-4), np.allclose(part.get_qform(), whole.get_qform() @ shift, atol=1e-4)))"),
                 "True True");
    }

    void anotherFormatNamesWhatOnlyNiftiHolds() {
        VERIFY_CONTAINS(
            written(opened("map.nii.gz"), "out.nrrd"),
            "the name of the space, the qform, the intent, the slice timing, the header's extensions");
    }

    void aDisplacementKeepsItsDirectionThroughEveryFormat() {
        const auto vectorIn = [](const QString& name) {
            return python(QString("import nibabel\ni = nibabel.load('%1')\n"
                                  "print(i.header['intent_code'], i.dataobj[1, 1, 1, 0].tolist())")
                              .arg(name));
        };
        QCOMPARE(written(opened("warp.nii"), "out.nii"), "");
        QCOMPARE(vectorIn("out.nii"), "1006 [1.0, 2.0, 3.0]");
        for (const char* name : {"out.nrrd", "out.mha"}) {
            VERIFY_CONTAINS(written(opened("warp.nii"), name), "components were turned");
            written(opened(name), "out.nii");
            QCOMPARE(vectorIn("out.nii"), "1007 [-1.0, -2.0, 3.0]");
        }
    }

    void labelsAndMasksAreMarkedAsSuch() {
        QCOMPARE(opened("atlas.nii").kind, ValueKind::Labels);
        QCOMPARE(opened("map.nii.gz").kind, ValueKind::Quantity);
        for (const char* name : {"out.nii", "out.nrrd", "out.mha"}) {
            QCOMPARE(written(opened("atlas.nii"), name), "");
            QCOMPARE(opened(name).kind, ValueKind::Labels);
        }
        Dataset mask = datasetOf({{2, 2, 1}}, {0, 1, 1, 0});
        mask.kind = ValueKind::Mask;
        written(mask, "out.nii");
        QCOMPARE(headerOf("out.nii").section(' ', 2, 2), "1002");
    }

    void complexNumbersStayComplex() {
        QCOMPARE(written(opened("echo.nii"), "out.nrrd"), "");
        QCOMPARE(written(opened("out.nrrd"), "out.nii"), "");
        QCOMPARE(python("import nibabel\nprint(np.asarray(nibabel.load('out.nii').dataobj).mean())"),
                 "(1+2j)");
    }

    void manyChannelsAreWrittenFromOneReading() {
        const Layout layout{{{9, 8, 7}, 11, ScalarType::Float32}, 2, 3};
        Dataset dataset = textureOf(layout, [&](const Subresource& image, const Index3& at, int channel) {
            const std::int64_t plane = (((image.layer * 11) + channel) * 2) + image.frame;
            return static_cast<double>((plane * 504) + layout.image.region().offsetOf(at));
        });
        const auto counter = std::make_shared<CountingSource>(dataset.source);
        dataset.source = counter;
        const ScopedHostBudget small(64 << 10);
        for (const char* name : {"many.nii", "many.nii.gz"}) {
            counter->texels = 0;
            save(dataset, name, {});
            QCOMPARE(counter->texels.load(), 504 * 6);
            QCOMPARE(python(QString("import nibabel\na = nibabel.load('%1').get_fdata()\n"
                                    "print(a.shape, np.array_equal(a.ravel('F'), np.arange(a.size)))")
                                .arg(name)),
                     "(9, 8, 7, 2, 11, 3) True");
        }
        QVERIFY(QDir().entryList({".texelscope*"}, QDir::Files | QDir::Hidden).isEmpty());
    }
};

const bool niftiWritingTestRegistered = registerTest<NiftiWritingTest>(Runs::Once);

}  // namespace texelscope::test

#include "NiftiWritingTest.moc"
