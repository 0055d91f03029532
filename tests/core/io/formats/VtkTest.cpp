#include "tests/support/Reading.h"

namespace texelscope::test {

class VtkTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void legacyFilesGiveEveryArrayAsTextOrBinary() {
        python(R"(
for name, spell, end in ('text', lambda a: ' '.join(map(str, a)).encode(), '\n'), ('crlf', lambda a: '\r\n'.join(map(str, a)).encode(), '\r\n'), ('binary', lambda a: a.tobytes(), '\n'):
    parts = ['# vtk DataFile Version 3.0', '', 'BINARY' if name == 'binary' else 'ascii', 'DATASET STRUCTURED_POINTS', 'FIELD FieldData 1', 'TIME 1 1 double', np.ones(1, '>f8'),
             'DIMENSIONS 3 2 2', 'ORIGIN 1 2 3', 'SPACING 0.5 1 2', '', 'POINT_DATA 12', 'SCALARS heat%20flow short', 'LOOKUP_TABLE default', np.arange(12, dtype='>i2'),
             'METADATA', 'INFORMATION 0', '', 'VECTORS wind float', np.arange(36, dtype='>f4'), 'SCALARS bare int 2', np.arange(24, dtype='>i4'),
             'CELL_DATA 2', 'FIELD FieldData 1', 'cells 1 2 double', np.arange(2, dtype='>f8')]
    open(name + '.vtk', 'wb').write(b''.join((part.encode() if isinstance(part, str) else spell(part)) + end.encode() for part in parts))
open('mesh.vtk', 'w').write('# vtk DataFile Version 3.0\nx\nASCII\nDATASET POLYDATA\n')
)");
        for (const char* name : {"text.vtk", "crlf.vtk", "binary.vtk"}) {
            for (const auto& [array, count] :
                 {std::pair("heat flow", 12), {"wind", 36}, {"bare", 24}, {"cells", 2}})
                QCOMPARE(valuesOf(opened(name, array, {})), ramp(count));
            QCOMPARE(opened(name, "cells", {}).geometry.origin, (Real3{1.25, 2.5, 4}));
            QCOMPARE(silentCutOf(name), 0);
        }
        VERIFY_CONTAINS(errorFromReading("mesh.vtk"), "POLYDATA");
    }

    void legacyBytesBitsStringsAndExtentsAreRead() {
        python(R"(
for name, strings, colours, bits, xs in ('ASCII', b'hi\n\n', b'0.784314 1', b'0 1', b'1 4'), ('BINARY', b'\xc2h\n\x80\x40' + bytes(64), bytes([200, 255]), b'\x40', np.array([1, 4], '>f4').tobytes()):
    for grid, lines in ('STRUCTURED_POINTS', [b'EXTENT 2 3 0 0 1 1', b'SPACING 3 1 2', b'ORIGIN -5 0 0']), ('RECTILINEAR_GRID', [b'DIMENSIONS 2 1 1', b'X_COORDINATES 2 float', xs]):
        open(f'{name}-{grid[0]}.vtk', 'wb').write(b'\n'.join([b'# vtk DataFile Version 5.1', b'', name.encode(), b'DATASET ' + grid.encode(), b'FIELD FieldData 2', b'notes 1 2 string', strings, b'NULL_ARRAY',
            *lines, b'POINT_DATA 2', b'COLOR_SCALARS bytes 1', colours, b'METADATA', b'COMPONENT_NAMES', b'', b'', b'SCALARS bits bit', b'LOOKUP_TABLE default', bits, b'']))
)");
        for (const char* name : {"ASCII-S.vtk", "BINARY-S.vtk", "ASCII-R.vtk", "BINARY-R.vtk"}) {
            const Dataset bytes = opened(name, "bytes", {});
            QCOMPARE(bytes.layout.image, (ImageShape{{2, 1, 1}, 1, ScalarType::UInt8}));
            QCOMPARE(valuesOf(bytes), (Values{200, 255}));
            QCOMPARE(valuesOf(opened(name, "bits", {})), (Values{0, 1}));
            QCOMPARE(bytes.geometry.worldPosition({1, 0, 0}).x, 4);
        }
    }

    void xmlBitsAreAMaskAndStringsArePassedOver() {
        writeFile(
            "bits.vti",
            R"(<VTKFile><ImageData><Piece Extent="0 2 0 0 0 0"><PointData><DataArray type="String" Name="s"/>
<DataArray type="Bit" Name="b" format="binary">AQAAAA==oA==</DataArray></PointData></Piece></ImageData></VTKFile>)");
        QCOMPARE(valuesOf(opened("bits.vti")), (Values{1, 0, 1}));
        QCOMPARE(opened("bits.vti").kind, ValueKind::Mask);
    }

    void everyEncodingOfXmlGivesTheSameValues() {
        const QStringList names = python(R"(
import base64, itertools, lzma, zlib
for place, packer, word, order in itertools.product(['ascii', 'binary', 'joined', 'raw', 'base64'], [None, zlib, lzma], ['u4', 'u8'], '<>'):
    data = np.arange(60, dtype=order + 'f4').tobytes(); spell = bytes if place == 'raw' else base64.b64encode
    blocks = [packer.compress(data[at:at + 100]) for at in range(0, 240, 100)] if packer else [data]
    head = np.array([3, 100, 40, *map(len, blocks)] if packer else [240], order + word).tobytes()
    stored = spell(head + data) if place == 'joined' and not packer else spell(head) + spell(b''.join(blocks))
    appended = place in ('raw', 'base64')
    inline = b'' if appended else ' '.join(map(str, range(60))).encode() if place == 'ascii' else stored
    name = f"{place}-{packer and packer.__name__}-{word}-{order == '>'}.vti"; print(name)
    open(name, 'wb').write(f'''<?xml version="1.0"?>\n<VTKFile type="ImageData" byte_order="{'Big' if order == '>' else 'Little'}Endian" header_type="UInt{8 * int(word[1])}"
        {'compressor="vtk%sDataCompressor"' % ('ZLib' if packer is zlib else 'LZMA') if packer else ''}>
        <ImageData WholeExtent="2 6 0 2 0 1" Origin="1 0 0" Spacing="2 1 1" Direction="0 -1 0 1 0 0 0 0 1"><Piece Extent="2 6 0 2 0 1"><PointData>
        <DataArray type="Float32" Name="my_field" NumberOfComponents="2" format="{'appended' if appended else place.replace('joined', 'binary')}" offset="4">\n'''.encode()
        + inline + b'\n</DataArray></PointData></Piece></ImageData>' + (f'<AppendedData encoding="{place}">\n _AAAA'.encode() + stored + b'\n</AppendedData>' if appended else b'') + b'</VTKFile>')
)")
                                      .split('\n');
        QCOMPARE(names.size(), 60);
        for (const QString& name : names) {
            QVERIFY2(valuesOf(opened(name.toStdString())) == ramp(60), qPrintable(name));
            QCOMPARE(opened(name.toStdString()).geometry.worldPosition({1, 1, 0}), (Real3{0, 6, 0}));
            QCOMPARE(silentCutOf(name.toStdString()), 0);
        }
    }
};

const bool vtkTestRegistered = registerTest<VtkTest>(Runs::Once);

}  // namespace texelscope::test

#include "VtkTest.moc"
