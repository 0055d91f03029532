#pragma once

#include "core/io/Save.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {

/// Saves an array of NumPy's, with its channels last, as an EXR.
inline void saveAsExr(const std::string& array, const std::string& path,
                      std::vector<std::string> channels = {"R", "G", "B"},
                      const std::optional<Primaries>& primaries = {}) {
    Dataset render = opened(array, {.axes = "yxc"});
    render.channelNames = std::move(channels);
    render.isColour = true;
    render.encoding = {.linearLight = true, .primaries = primaries};
    save(render, path, {.replace = true});
}

/// Writes look.ocio, which works in ACEScg. Its second view has a table of one dimension and one of three.
/// The script also defines `aces(light)` and `viewed(light, space, view)`, which give OpenColorIO's own
/// bytes.
constexpr const char* ocioScript = R"(
import PyOpenColorIO as O
grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 9)] * 3, indexing='ij')[::-1], -1).reshape(-1, 3)
np.savetxt('film.cube', np.sqrt(grid @ [[.8, .1, 0], [.2, .7, .1], [0, .2, .9]]), header='LUT_3D_SIZE 9', comments='')
np.savetxt('curve.cube', np.linspace(0, 1, 64)[:, None] ** [.5, .6, .7], header='LUT_1D_SIZE 64\nLUT_1D_INPUT_RANGE 0 8', comments='')
open('look.ocio', 'w').write("""ocio_profile_version: 2
search_path: .
roles: {default: ACEScg, scene_linear: ACEScg, aces_interchange: ACES2065-1}
displays:
  Screen:
    - !<View> {name: Plain, colorspace: Gamma}
    - !<View> {name: Film, colorspace: Film}
colorspaces:
  - !<ColorSpace> {name: ACES2065-1}
  - !<ColorSpace> {name: ACEScg, to_scene_reference: !<BuiltinTransform> {style: ACEScg_to_ACES2065-1}}
  - !<ColorSpace> {name: Gamma, from_scene_reference: !<ExponentTransform> {value: 2.2, direction: inverse}}
  - !<ColorSpace>
    name: Film
    from_scene_reference: !<GroupTransform>
      children:
        - !<FileTransform> {src: curve.cube, interpolation: linear}
        - !<FileTransform> {src: film.cube, interpolation: tetrahedral}
""")
def through(processor, light):
    light = np.array(light, 'f4'); processor.getDefaultCPUProcessor().applyRGB(light); return np.round(255 * light.clip(0, 1)).astype('u1')
def aces(light, isAcesCg=False):
    styles = ['ACEScg_to_ACES2065-1', 'ACES-OUTPUT - ACES2065-1_to_CIE-XYZ-D65 - SDR-VIDEO_1.0', 'DISPLAY - CIE-XYZ-D65_to_sRGB']
    first = [] if isAcesCg else [O.BuiltinTransform('UTILITY - ACES-AP1_to_LINEAR-REC709_BFD', O.TRANSFORM_DIR_INVERSE)]
    return through(O.Config.CreateRaw().getProcessor(O.GroupTransform(first + [O.BuiltinTransform(style) for style in styles])), light)
def viewed(light, space, view):
    return through(O.Config.CreateFromFile('look.ocio').getProcessor(O.DisplayViewTransform(space, 'Screen', view)), light)
)";

}  // namespace texelscope::test
