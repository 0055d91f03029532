"""Writes into the current folder small files of the formats, and of the variants, that Texelscope only reads."""

import base64
import bz2
import json
import struct
import subprocess
import zlib
from pathlib import Path

import h5py
import mrcfile
import netCDF4
import nibabel
import numcodecs
import numpy as np
import pydicom
import tifffile
import zarr
from PIL import Image

random = np.random.default_rng(1)
volume = random.integers(1, 250, (3, 5, 6)).astype("u2")
colour = random.integers(1, 250, (5, 6, 3)).astype("u1")
raw = volume.tobytes()
words = " ".join(map(str, volume.flat)).encode()


def put(name, *parts):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(b"".join(part.encode() if isinstance(part, str) else part for part in parts))


def pictures():
    for extension in ["jpg", "webp", "bmp", "tga", "ppm"]:
        Image.fromarray(colour).save(f"colour.{extension}")
    Image.fromarray(colour).quantize(7).save("palette.png")
    put("text.pgm", "P2\n# remark\n6 15\n300\n", words)
    put("text.pbm", "P1\n3 2\n010 110")
    put("bits.pbm", "P4\n9 2\n", raw[:4])
    put("wide.pgm", "P5 6 15 65535\n", raw)
    put("grey.pfm", "Pf\n3 2\n-1.0\n", raw[:24])
    put("colour.pfm", "PF\n2 2\n1.0\n", raw[:48])
    put("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 3\n", raw[:24])
    put("both.cube", 'TITLE "a"\nLUT_1D_SIZE 2\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\n', "0 0.5 1\n" * 10)


def newer_pictures():
    Image.fromarray(colour).save("plain.png")
    subprocess.run(["cjxl", "plain.png", "lossless.jxl", "--distance=0"], check=True, capture_output=True)
    subprocess.run(["avifenc", "--lossless", "plain.png", "lossless.avif"], check=True, capture_output=True)
    Path("plain.png").unlink()


def textures():
    blocks = random.bytes(128)
    put("blocks.astc", b"\x13\xab\xa1\x5c\5\4\1\7\0\0\6\0\0\1\0\0", blocks[:64])
    for dxgi in [10, 24, 26, 67, 71, 74, 77, 81, 83, 85, 95, 98]:
        head = struct.pack("<7I44x2I4s20x5I", 124, 0x21007, 4, 3, 0, 0, 2, 32, 4, b"DX10", 0x1000, 0, 0, 0, 0)
        put(f"{dxgi}.dds", "DDS ", head, struct.pack("<5I", dxgi, 3, 0, 1, 0), blocks)
    masks = (32, 0x41, 0, 16, 0xF00, 0xF0, 0xF, 0xF000)
    put("masks.dds", "DDS ", struct.pack("<7I44x13I", 124, 0x1007, 4, 3, 0, 0, 1, *masks, 0x1000, 0, 0, 0, 0), blocks)
    entry = struct.pack("<I", 20) + b"KTXorientation\0S=r\0\0"
    for kind, layout, internal, size in [(0x1401, 0x1908, 0x8058, 64), (0, 0, 0x9278, 16), (0, 0, 0x93B0, 16)]:
        head = struct.pack("<13I", 0x04030201, kind, 1, layout, internal, 0, 4, 4, 0, 0, 1, 1, len(entry))
        put(f"{internal}.ktx", b"\xabKTX 11\xbb\r\n\x1a\n", head, entry, struct.pack("<I", size), blocks[:size])
    for scheme, vulkan, packed in [(3, 145, zlib.compress(blocks[:16])), (0, 153, blocks[:16])]:
        head = struct.pack("<13I5Q", vulkan, 1, 4, 4, 0, 0, 1, 1, scheme, 104, 28, 0, 0, 0, 0, 132, len(packed), 16)
        description = struct.pack("<IIHH4B12x", 28, 0, 2, 24, 1, 1, 1, 0)
        put(f"{vulkan}.ktx2", b"\xabKTX 20\xbb\r\n\x1a\n", head, description, packed)


def scans():
    head = "NRRD0005\ntype: ushort\ndimension: 3\nsizes: 6 5 3\nendian: big\nkinds: domain domain list\nkey:=a\\nb\n"
    for encoding, content in [("raw", raw), ("ascii", words), ("hex", raw.hex()), ("bzip2", bz2.compress(raw))]:
        put(f"{encoding}.nrrd", head, f"spacings: 1 2 nan\nline skip: 1\nencoding: {encoding}\n\n-\n", content)
    head = "NDims = 3\nDimSize = 6 5 3\nElementType = MET_USHORT\nOffset = 1 2 3\n"
    put("packed.mha", head, "CompressedData = True\nElementDataFile = LOCAL\n", zlib.compress(raw))
    put("text.mha", head, "BinaryData = False\nElementDataFile = LOCAL\n", words)
    nibabel.Nifti2Image(volume[..., None], np.diag([1, 2, 3, 1])).to_filename("second.nii")
    with mrcfile.new("map.mrc", volume.astype("f4")) as file:
        file.voxel_size = 2
    for name, implicit, packed in [("explicit", False, False), ("implicit", True, False), ("rle", False, True)]:
        scan = pydicom.Dataset()
        scan.update({"SOPClassUID": "1.2.840.10008.5.1.4.1.1.2", "SOPInstanceUID": "1.2", "SeriesInstanceUID": "1.3"})
        scan.update({"Rows": 5, "Columns": 6, "NumberOfFrames": 3, "SamplesPerPixel": 1, "PixelData": raw})
        scan.update({"BitsAllocated": 16, "BitsStored": 12, "HighBit": 11, "PixelRepresentation": 0})
        scan.update({"PhotometricInterpretation": "MONOCHROME2", "RescaleSlope": 2, "PixelSpacing": [1, 2]})
        scan.update({"ImageOrientationPatient": [1, 0, 0, 0, 1, 0], "ImagePositionPatient": [1, 2, 3]})
        scan.PerFrameFunctionalGroupsSequence = [pydicom.Dataset() for _ in range(3)]
        for depth, group in enumerate(scan.PerFrameFunctionalGroupsSequence):
            group.PlanePositionSequence = [pydicom.Dataset()]
            group.PlanePositionSequence[0].ImagePositionPatient = [1, 2, depth]
        scan["PixelData"].VR = "OW"
        scan.file_meta = pydicom.dataset.FileMetaDataset()
        scan.file_meta.TransferSyntaxUID = "1.2.840.10008.1.2" + ("" if implicit else ".1")
        scan.is_little_endian, scan.is_implicit_VR = True, implicit
        if packed:
            scan.compress(pydicom.uid.RLELossless, volume)
        scan.save_as(f"{name}.dcm", write_like_original=False)


def stacks():
    tifffile.imwrite("imagej.tif", volume, imagej=True, metadata={"axes": "TYX", "finterval": 2, "unit": "um"})
    tifffile.imwrite("palette.tif", colour[..., 0], colormap=np.zeros((3, 256), "u2"), compression="zlib")
    with tifffile.TiffWriter("levels.tif") as file:
        file.write(volume[0], tile=(16, 16), subifds=1)
        file.write(volume[0, ::2, ::2], tile=(16, 16), subfiletype=1)
    tifffile.imwrite("noted.tif", volume, photometric="minisblack", truncate=True, metadata={"axes": "XTY"})
    geo = [(33550, "d", 3, (3, 2, 0)), (33922, "d", 6, (0, 0, 0, 5, 9, 0)), (42113, "s", 0, "7")]
    tifffile.imwrite("map.tif", volume[0], metadata=None, extratags=geo)

    planes = struct.pack("<6I", 1, 2, 2451545, 0, 2451545, 0) * 3
    tags = [(256, 3, 1, 6), (257, 3, 1, 5), (258, 3, 1, 16), (262, 3, 1, 1), (273, 4, 1, 8), (279, 4, 1, 60)]
    entries = [struct.pack("<HHII", *tag) for tag in [*tags, (33629, 5, 3, 8 + len(raw))]]
    start = struct.pack("<I", 8 + len(raw) + len(planes))
    put("metamorph.stk", "II*\0", start, raw, planes, struct.pack("<H", len(entries)), *entries, bytes(4))

    record = struct.pack("<I9i3d72x", 0x0400494C, 136, 6, 5, 3, 1, 1, 2, 0, 0, 1e-6, 1e-6, 2e-6)
    with tifffile.TiffWriter("zeiss.lsm") as file:
        for plane in volume:
            file.write(plane, metadata=None, extratags=[(34412, "B", len(record), record)])

    with h5py.File("imaris.ims", "w") as file:
        channel = file.create_group("DataSet/ResolutionLevel 0/TimePoint 0/Channel 0")
        channel.create_dataset("Data", data=volume, chunks=(3, 5, 3), compression="lzf", fletcher32=True)
        channel.attrs.update({f"ImageSize{axis}": np.array(["3"], "S1") for axis in "XYZ"})


def arrays():
    np.save("fortran.npy", np.asfortranarray(volume.astype(">f4")))
    np.save("complex.npy", volume[0].astype("c8"))
    np.savez("plain.npz", a=volume, b=colour)
    np.savez_compressed("packed.npz", a=volume)
    with h5py.File("chunks.h5", "w") as file:
        file.create_dataset("group/a", data=volume, chunks=(2, 3, 4), compression="gzip", shuffle=True).attrs["b"] = 1
    for kind in ["NETCDF3_CLASSIC", "NETCDF3_64BIT_DATA"]:
        with netCDF4.Dataset(f"{kind}.nc", "w", format=kind) as file:
            for name, unit, length in [
                ("time", "days since 2000-01-01", 3),
                ("lat", "degrees_north", 5),
                ("x", "m", 6),
            ]:
                file.createDimension(name, None if name == "time" else length)
                file.createVariable(name, "f4", name)[:] = np.arange(length) ** 2
                file[name].units = unit
            file.createVariable("u", "i2", ("time", "lat", "x"), fill_value=7)[:] = volume
            file["u"].scale_factor = 0.5
    group = zarr.open_group("group.zarr")
    array = group.array("a", volume, chunks=(3, 3, 6), order="F", compressor=None, filters=[numcodecs.Shuffle(2)])
    group.array("b", volume, compressor=None, filters=[numcodecs.Delta("u2", "i4"), numcodecs.CRC32()])
    array.attrs["_ARRAY_DIMENSIONS"] = ["z", "y", "x"]
    group.array("x", np.arange(6.0), compressor=numcodecs.Zlib()).attrs["_ARRAY_DIMENSIONS"] = ["x"]
    inner = {
        "chunk_shape": [3, 5, 6],
        "codecs": [{"name": "transpose", "configuration": {"order": [0, 2, 1]}}, "bytes"],
    }
    shards = {"name": "sharding_indexed", "configuration": {**inner, "index_codecs": ["bytes"]}}
    description = {"zarr_format": 3, "shape": [3, 5, 6], "data_type": "uint16", "fill_value": 0, "codecs": [shards]}
    description["chunk_grid"] = {"configuration": {"chunk_shape": [3, 5, 6]}}
    put("shards.zarr/zarr.json", json.dumps({**description, "chunk_key_encoding": {"name": "default"}}))
    put("shards.zarr/c/0/0/0", raw, struct.pack("<2Q", 0, len(raw)))


def fields():
    grid = "DATASET STRUCTURED_POINTS\nDIMENSIONS 6 5 3\nSPACING 1 2 3\nORIGIN 0 0 1\nPOINT_DATA 90\n"
    for kind, content in [("ASCII", words), ("BINARY", raw)]:
        start = f"# vtk DataFile Version 3.0\ntitle\n{kind}\n{grid}SCALARS a unsigned_short 1\nLOOKUP_TABLE default\n"
        put(f"{kind}.vtk", start, content, "\nFIELD more 1\nb 1 90 short\n", content, "\n")
    plain, packed = struct.pack("<I", len(raw)) + raw, zlib.compress(raw)
    sizes = struct.pack("<4I", 1, len(raw), len(raw), len(packed))
    for name, compressor, content in [
        ("plain", "", base64.b64encode(plain)),
        ("packed", "vtkZLibDataCompressor", base64.b64encode(sizes) + base64.b64encode(packed)),
    ]:
        start = f'<VTKFile compressor="{compressor}"><ImageData Spacing="1 2 3"><Piece Extent="0 5 0 4 0 2"><PointData>'
        array = '<DataArray type="UInt16" Name="a" offset="0" format="{}">'.format
        end = "</DataArray>"
        put(
            f"{name}.vti",
            *(start, array("ascii"), words, end, array("binary"), content, end, array("appended"), end),
            '</PointData></Piece></ImageData><AppendedData encoding="raw">_',
            *(sizes + packed if compressor else plain, "</AppendedData></VTKFile>"),
        )
    put("grid.csv", "x,y,u,v\nm,m,m/s,m/s\n", *(f"{x},{y},{x * y}.5,-1\n" for x in range(3) for y in range(2)))
    put("commas.csv", "# remark\nx;y;z;p\n0;0;0;1,5\n1;0;0;\n0;0;2;3\n1;0;2;4\n")


def sparse_grids():
    import pyopenvdb

    grid = pyopenvdb.FloatGrid(0.5)
    grid.copyFromArray(volume.astype("f4"), ijk=(1, 1, 1))
    grid.name, grid.saveFloatAsHalf = "density", True
    pyopenvdb.write("half.vdb", [grid])
    for codec in ["blosc", "zip"]:
        subprocess.run(["nanovdb_convert", f"--{codec}", "half.vdb", f"{codec}.nvdb"], check=True)
    subprocess.run(["nanovdb_convert", "--fpN", "half.vdb", "plain.nvdb"], check=True)


for write in [pictures, newer_pictures, textures, scans, stacks, arrays, fields, sparse_grids]:
    write()
