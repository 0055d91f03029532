<?xml version="1.0" encoding="UTF-8"?>
<!-- The formats that shared-mime-info lacks. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-texelscope-workspace">
    <comment>Texelscope workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.texelscope.Texelscope"/>
    <glob pattern="*.texelscope"/>
  </mime-type>
  <mime-type type="image/x-basis">
    <comment>Basis Universal texture</comment>
    <glob pattern="*.basis"/>
  </mime-type>
  <mime-type type="image/x-nifti">
    <comment>NIfTI scan</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="image/x-nrrd">
    <comment>NRRD volume</comment>
    <magic><match type="string" offset="0" value="NRRD000"/></magic>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
  </mime-type>
  <mime-type type="image/x-metaimage">
    <comment>MetaImage volume</comment>
    <glob pattern="*.mha"/>
    <glob pattern="*.mhd"/>
  </mime-type>
  <mime-type type="image/x-metamorph-stack">
    <comment>MetaMorph stack</comment>
    <sub-class-of type="image/tiff"/>
    <glob pattern="*.stk"/>
  </mime-type>
  <mime-type type="image/x-zeiss-lsm">
    <comment>Zeiss LSM stack</comment>
    <sub-class-of type="image/tiff"/>
    <glob pattern="*.lsm"/>
  </mime-type>
  <mime-type type="image/x-imaris">
    <comment>Imaris image</comment>
    <sub-class-of type="application/x-hdf"/>
    <glob pattern="*.ims"/>
  </mime-type>
  <mime-type type="image/x-mrc">
    <comment>MRC density map</comment>
    <glob pattern="*.mrc"/>
    <glob pattern="*.mrcs"/>
    <glob pattern="*.ccp4"/>
  </mime-type>
  <mime-type type="image/x-zeiss-czi">
    <comment>Zeiss CZI image</comment>
    <magic><match type="string" offset="0" value="ZISRAWFILE"/></magic>
    <glob pattern="*.czi"/>
  </mime-type>
  <mime-type type="model/x-openvdb">
    <comment>OpenVDB volume</comment>
    <glob pattern="*.vdb"/>
  </mime-type>
  <mime-type type="model/x-nanovdb">
    <comment>NanoVDB volume</comment>
    <magic><match type="string" offset="0" value="NanoVDB"/></magic>
    <glob pattern="*.nvdb"/>
  </mime-type>
  <mime-type type="application/x-numpy-array">
    <comment>NumPy array</comment>
    <magic><match type="string" offset="0" value="\x93NUMPY"/></magic>
    <glob pattern="*.npy"/>
  </mime-type>
  <mime-type type="application/x-numpy-archive">
    <comment>NumPy archive</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="application/x-vtk">
    <comment>VTK data</comment>
    <magic><match type="string" offset="0" value="# vtk DataFile"/></magic>
    <glob pattern="*.vtk"/>
  </mime-type>
  <mime-type type="application/x-vtk-image+xml">
    <comment>VTK image</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.vti"/>
  </mime-type>
  <mime-type type="image/vnd.radiance">
    <comment>Radiance HDR image</comment>
    <magic><match type="string" offset="0" value="#?RADIANCE"/></magic>
    <glob pattern="*.hdr"/>
    <glob pattern="*.rgbe"/>
  </mime-type>
  <mime-type type="image/x-pfm">
    <comment>PFM image</comment>
    <glob pattern="*.pfm"/>
  </mime-type>
  <mime-type type="text/x-cube-lut">
    <comment>Cube colour table</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.cube"/>
  </mime-type>
  <mime-type type="text/x-wind-field">
    <comment>Wind field</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.wind"/>
  </mime-type>
</mime-info>
