<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.texelscope.Texelscope</id>
  <name>Texelscope</name>
  <summary>Inspect GPU textures and volumes</summary>
  <developer_name>The Texelscope authors</developer_name>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Drop in an image, a texture, a scan or a simulation field and see it at once: every slice, mip and face, a 3D view,
      the exact value under the cursor, live filters, measurements, and what the GPU holds meanwhile.
    </p>
    <p>It runs on CUDA, and on the CPU where there is no NVIDIA card. It is not a medical device, and not for diagnosis.</p>
  </description>
  <launchable type="desktop-id">org.texelscope.Texelscope.desktop</launchable>
  <provides>
    <binary>texelscope</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
