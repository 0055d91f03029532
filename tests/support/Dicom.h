#pragma once

#include "tests/support/Reading.h"

namespace texelscope::test {

/// Runs a script in which `dicom(path, texels, z, **tags)` writes a CT slice with pydicom, and `item(**tags)`
/// makes a sequence of one item. A tag that is None is left out.
inline QString withPydicom(const QString& script) {
    return python(R"(
import os, pydicom, pydicom.encaps
from pydicom.dataset import Dataset, FileMetaDataset
def item(**tags):
    made = Dataset()
    for name, value in tags.items():
        if value is not None: setattr(made, name, value)
    return [made]
def dicom(path, texels, z=0, syntax='1.2.840.10008.1.2.1', **tags):
    colour = tags.get('SamplesPerPixel', 1) == 3
    rows, columns = texels.shape[-3:-1] if colour else texels.shape[-2:]
    data = item(**dict(dict(
        SOPClassUID='1.2.840.10008.5.1.4.1.1.2', SOPInstanceUID=pydicom.uid.generate_uid(), SeriesInstanceUID='1.2.3', Modality='CT', SeriesNumber=1,
        ImagePositionPatient=[10, 20, z], ImageOrientationPatient=[1, 0, 0, 0, 1, 0], PixelSpacing=[0.5, 0.25], Rows=rows, Columns=columns,
        SamplesPerPixel=1, PhotometricInterpretation='MONOCHROME2', BitsAllocated=8 * texels.itemsize, BitsStored=8 * texels.itemsize,
        HighBit=8 * texels.itemsize - 1, PixelRepresentation=int(texels.dtype.kind == 'i'), PixelData=texels.tobytes()), **tags))[0]
    data['PixelData'].VR = 'OW' if texels.itemsize > 1 else 'OB'
    data.file_meta = FileMetaDataset(); data.file_meta.TransferSyntaxUID = syntax
    data.is_little_endian, data.is_implicit_VR = True, syntax == '1.2.840.10008.1.2'
    os.makedirs(os.path.dirname(path) or '.', exist_ok=True)
    data.save_as(path, write_like_original=False)
def flat(value, kind='i2'): return np.full((2, 3), value, kind)
)" + script);
}

/// The first value of each slice of each frame.
inline Values slicesOf(const Dataset& dataset) {
    const Values all = allValuesOf(dataset);
    Values firsts;
    for (std::size_t at = 0; at < all.size(); at += dataset.layout.image.size.x * dataset.layout.image.size.y)
        firsts.push_back(all[at]);
    return firsts;
}

}  // namespace texelscope::test
