#include "tests/support/Commands.h"
#include "tests/support/Questions.h"

#include <QJsonArray>

namespace texelscope::test {

class MeshCommandTest : public QObject {
    Q_OBJECT

    /// Runs a script that has a reader for each format. They give the corners of the triangles.
    static QString withReaders(const QString& script) {
        return python(R"(
import json, re, struct
def stl(name):
    rows = np.fromfile(name, [('normal', 'f4', 3), ('corners', 'f4', (3, 3)), ('spare', 'u2')], offset=84)
    assert len(rows) == np.fromfile(name, 'u4', 1, offset=80)[0]
    return rows['corners'].astype('f8')
def ply(name):
    head, body = open(name, 'rb').read().split(b'end_header\n', 1)
    types = {'float': 'f4', 'double': 'f8', 'uchar': 'u1', 'int': 'i4'}
    fields = [(key, types[kind]) for kind, key in re.findall(r'property (\w+) (\w+)\n', head.decode())]
    vertices = np.frombuffer(body, fields, int(re.search(rb'element vertex (\d+)', head)[1]))
    faces = np.frombuffer(body, [('count', 'u1'), ('at', 'i4', 3)], offset=vertices.nbytes)
    return np.stack([vertices[axis] for axis in 'xyz'], 1)[faces['at']].astype('f8'), vertices
def glb(name):
    data = open(name, 'rb').read(); magic, _, total, length = struct.unpack('<4s3I', data[:16]); file = json.loads(data[20:20 + length])
    assert (magic, total) == (b'glTF', len(data))
    def array(index, kind):
        view = file['bufferViews'][file['accessors'][index]['bufferView']]
        return np.frombuffer(data, kind, view['byteLength'] // 4, 28 + length + view.get('byteOffset', 0)).reshape(-1, 3)
    for node in file['nodes']:
        own = file['meshes'][node['mesh']]['primitives'][0]
        corners = array(own['attributes']['POSITION'], 'f4')[array(own['indices'], 'u4')] + np.array(node.get('translation', [0.0] * 3))
        yield node['name'], corners, file['materials'][own['material']]['pbrMetallicRoughness']['baseColorFactor'][:3]
def volume(corners): return np.linalg.det(corners - corners[0, 0]).sum() / 6
def area(corners): return np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).sum() / 2
def closed(corners):
    at = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3); after = np.roll(at, 1, 1)
    return np.array_equal(np.unique(at * at.size + after), np.sort(after * at.size + at, None))
)" + script);
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import nibabel
affine = np.array([[0, 0.8, 0, 20], [0.5, 0, 0, -7], [0, 0, 1, 3], [0, 0, 0, 1]])
world = np.moveaxis(np.indices((60, 40, 34)), 0, -1) @ affine[:3, :3].T + affine[:3, 3]
image = nibabel.Nifti1Image((1500 - 100 * np.linalg.norm(world - (35, 8, 20), axis=-1)).astype('f4'), affine)
image.header.set_xyzt_units('mm'); image.set_data_dtype('i2'); image.to_filename('ball.nii')
np.save('cells', np.arange(1, 1332, dtype='u4').reshape(11, 11, 11).repeat(3, 2) * 3)
np.save('series', np.arange(4).reshape(2, 1, 1, 1, 2) * np.ones((3, 3, 3, 1), 'u1'))
np.save('flat', np.eye(8))
)");
    }

    void aScansSphereIsTheSameInEveryFormat() {
        const QJsonObject facts = jsonFrom("mesh ball.nii round.stl --iso 300");
        QCOMPARE(facts["unit"].toString(), "mm");
        for (const QString name : {"round.ply", "round.glb"})
            QCOMPARE(texelscope("mesh ball.nii --iso 300 " + name).status, 0);
        QCOMPARE(withReaders(QString(R"(
ball = stl('round.stl')
assert np.array_equal(ball, ply('round.ply')[0]) and np.array_equal(ball, next(glb('round.glb'))[1])
assert np.allclose([volume(ball), area(ball)], [4 / 3 * np.pi * 12 ** 3, 4 * np.pi * 12 ** 2], 0.01)
assert np.allclose([volume(ball), area(ball)], [%1, %2], 1e-5)
print(closed(ball), np.allclose(np.linalg.norm(ball - (-35, -8, 20), axis=-1), 12, 0.003)))")
                                 .arg(facts["volume"].toDouble())
                                 .arg(facts["area"].toDouble())),
                 "True True");
    }

    void touchingLabelsStayApartAndKeepTheirColours() {
        QCOMPARE(jsonFrom("mesh cells.npy cells.stl --kind labels")["surfaces"].toArray().size(), 1331);
        for (const QString name : {"cells.ply", "cells.glb"})
            QCOMPARE(texelscope("mesh cells.npy --kind labels " + name).status, 0);
        QCOMPARE(withReaders(R"(
import colorsys
vertices = ply('cells.ply')[1]
for index, (name, corners, linear) in enumerate(glb('cells.glb')):
    label = 3 * index + 3
    colour = np.array(colorsys.hsv_to_rgb((label - 1) * 2654435769 % 2 ** 32 / 2 ** 32, 0.6, 1))
    assert name == f'label {label}' and volume(corners) > 0 and np.allclose(linear, ((colour + 0.055) / 1.055) ** 2.4, 0, 0.006)
    assert np.allclose(vertices[vertices['label'] == label][0].tolist()[3:6], 255 * colour, 0, 0.6)
print(index, closed(stl('cells.stl'))))"),
                 "1330 True");
    }

    void aVolumeFarFromTheOriginKeepsItsPlace() {
        const QString line = "mesh cells.npy --iso 0 --origin 5e8,0,0 far.";
        VERIFY_CONTAINS(refusalOf(line + "stl"), "too far");
        for (const QString extension : {"ply", "glb"}) QCOMPARE(texelscope(line + extension).status, 0);
        QCOMPARE(withReaders("print([(closed(own), own[..., 0].min() - 5e8) == (True, -0.5) "
                             "for own in (ply('far.ply')[0], next(glb('far.glb'))[1])])")
                     .count("True"),
                 2);
    }

    void whatCannotBeMeshedIsRefusedWithItsCause() {
        const QString series = "mesh series.npy none.stl --axes tzyxc ";
        for (const auto& [line, cause] : std::vector<std::pair<QString, QString>>{
                 {"mesh flat.npy none.stl", "2D picture"},
                 {"mesh cells.npy none.stl --iso 3993", "from 3 to 3993"},
                 {"mesh ball.nii none.stl --kind labels", "whole numbers"},
                 {"mesh ball.nii none.obj", ".stl, .ply or .glb"},
                 {"mesh ball.nii none.stl --simplify 50", "at most 1"},
                 {"mesh ball.nii none.stl --iso 300 --host-memory 100K", "--host-memory"},
                 {series + "--frame 1", "--channels"},
                 {series + "--frame 0 --channels 0", "no surface"}})
            VERIFY_CONTAINS(refusalOf(line), cause);
        QVERIFY(!QFile::exists("none.stl"));
        writeFile("none.stl", "precious");
        VERIFY_CONTAINS(refusalOf(series + "--frame 1 --channels 1"), "--force");
        QCOMPARE(jsonFrom(series + "--frame 1 --channels 1 --force")["surfaces"][0]["label"].toInt(), 3);
    }

    void theWindowExportsWhatTheCommandDoes() {
        QCOMPARE(texelscope("mesh ball.nii wanted.ply --iso 300 --smooth 5 --simplify 0.5").status, 0);
        writeFile("shown.ply", "precious");
        Driver driver;
        driver.drop({"ball.nii"});
        driver.choose("Export a Mesh…");
        auto& value = driver.find<QLineEdit>("Value of the surface");
        auto& save = driver.find<QPushButton>("Save the mesh");
        value.setText("high");
        QVERIFY(!save.isEnabled());
        value.setText("300");
        driver.find<QSpinBox>("Smoothing").setValue(5);
        driver.find<QSpinBox>("Triangles to keep").setValue(50);
        driver.pick("Format of the mesh", "PLY");
        save.click();
        driver.answerDialog("shown");
        QCOMPARE(readFile("shown.ply"), "precious");
        answer(driver, "Replace");
        VERIFY_CONTAINS(driver.messages(), "Exported");
        QVERIFY(readFile("shown.ply") == readFile("wanted.ply"));
    }
};

const bool meshCommandTestRegistered = registerTest<MeshCommandTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "MeshCommandTest.moc"
