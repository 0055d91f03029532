#include "core/view/workspace/StoredView.h"

#include "core/scene/looks/ColourMaps.h"
#include "core/view/looks/PathLook.h"

#include <set>

namespace texelscope {
namespace {

constexpr std::array<std::string_view, 8> arrangementNames{"single", "mips",     "faces", "layers",
                                                           "slices", "channels", "cross", "panorama"};
constexpr std::array<std::string_view, 7> compareModeKeys{"flip",     "wipe",     "side_by_side", "signed",
                                                          "absolute", "relative", "perceptual"};
constexpr std::array<std::string_view, 3> matterNames{"solid", "smoke", "signed_distance"};
constexpr std::array<std::string_view, 4> fieldColourNames{"components", "magnitude", "direction", "polar"};
constexpr std::array<std::string_view, 4> layerStyleNames{"values", "labels", "outlines", "colors"};
constexpr std::array<std::string_view, 4> blendingNames{"cover", "add", "multiply", "lighten"};

constexpr std::array<std::string_view, 4> normalStyleNames{"off", "colors", "lit", "length_error"};
constexpr std::array<std::string_view, 3> objectStyleNames{"tint", "outlines", "alone"};

/// The limit for positions and factors, which kernels take as floats and as 32-bit indices.
constexpr double farthest = maxAxisLength;
constexpr double faintest = 1 / farthest;

void describeValue(const JsonArchive& place, double& value) {
    place.number(value, -largestNumber, largestNumber);
}

void describeFactor(const JsonArchive& place, double& value) {
    place.number(value, faintest, farthest);
}

void describePoint(const JsonArchive& place, Real3& point) {
    describeVector(place, point, -farthest, farthest);
}

void describeWorldPoint(const JsonArchive& place, Real3& point) {
    // Products of three such numbers stay finite.
    constexpr double farthestInWorld = 1e100;
    describeVector(place, point, -farthestInWorld, farthestInWorld);
}

void describeRange(const JsonArchive& place, ValueRange& range) {
    place.each(2, [&](const JsonArchive& end, int index) {
        describeValue(end, index == 0 ? range.low : range.high);
    });
    if (range.width() <= 0) range = {};
}

void describeTone(const JsonArchive& place, ToneMapping& tone) {
    describeRange(place["range"], tone.range);
    place["colormap"].text(tone.colourMap);
    if (failureOf([&] { tone.colourMap = knownColourMap(tone.colourMap); }))
        place["colormap"].refuse("one of matplotlib's colour maps");
    place["gamma"].number(tone.gamma, 0.1, 10);
    place["exposure"].number(tone.exposure, -40, 40);
    place["srgb"].flag(tone.encodesSrgb);
    place["logarithmic"].flag(tone.isLogarithmic);
    place["ids"].flag(tone.holdsIds);
    const JsonArchive transform = place["tonemap"];
    transform["kind"].choice(tone.transform.kind, viewTransformNames);
    for (const auto& [key, name] : {std::pair("config", &OcioView::config),
                                    {"display", &OcioView::display},
                                    {"view", &OcioView::view},
                                    {"input", &OcioView::input}})
        transform[key].text(tone.transform.ocio.*name);
    tone.confine();
}

void describeTransfer(const JsonArchive& place, TransferFunction& transfer) {
    place["points"].list(transfer.points, [](const JsonArchive& entry, TransferFunction::Point& point) {
        describeValue(entry["place"], point.place);
        entry["opacity"].number(point.opacity, 0, 1);
        entry["color"].optional(point.colour, std::mem_fn(&JsonArchive::colour));
    });
    if (transfer.points.size() < 2) place["points"].refuse("a list of at least 2");
    std::ranges::stable_sort(transfer.points, {}, &TransferFunction::Point::place);
    describeValue(place["surface"], transfer.surface);
    place["follows_range"].flag(transfer.followsRange);
    place["matter"].choice(transfer.matter, matterNames);
    place["projections"].each(transfer.projections.size(), [&](const JsonArchive& entry, int index) {
        describeRange(entry, transfer.projections.at(index));
    });
}

void describeFilterName(const JsonArchive& place, std::string_view& name) {
    std::string text(name);
    place.text(text);
    // A field's directions and phases are quantities that a view makes, and no steps.
    const auto* const ofField = std::find(fieldColourNames.begin() + 2, fieldColourNames.end(), text);
    if (failureOf([&] { name = ofField != fieldColourNames.end() ? *ofField : filterNamed(text)->name; }))
        place.refuse("the name of a filter");
}

void describeColouring(const JsonArchive& place, Colouring& colouring) {
    place["after"].list(colouring.derivation, describeFilterName);
    place["channel"].optional(colouring.channel, [](const JsonArchive& entry, int& channel) {
        entry.number(channel, 0, maxChannels);
    });
    place["group"].number(colouring.group, 0, maxChannels);
    int shown = 0;
    place["channels"].list(colouring.looks, [&](const JsonArchive& entry, ChannelLook& look) {
        entry["color"].colour(look.colour);
        describeRange(entry["range"], look.range);
        entry["shown"].flag(look.shown);
        look.shown = look.shown && ++shown <= Colouring::mostBlended;
    });
    place["blended"].flag(colouring.blended);
    describeTone(place["tone"], colouring.valueTone);
    place["pass"].text(colouring.pass);
    std::vector<std::pair<std::string, ToneMapping>> passes(colouring.passTones.begin(),
                                                            colouring.passTones.end());
    place["passes"].list(passes, [](const JsonArchive& entry, std::pair<std::string, ToneMapping>& pass) {
        entry["name"].text(pass.first);
        describeTone(entry["tone"], pass.second);
    });
    colouring.passTones = {passes.begin(), passes.end()};
    place["fitted_range"].optional(colouring.fittedRange, describeRange);
    place["checkerboard"].flag(colouring.checkerboard);
    place["swizzle"].text(colouring.swizzle);
    if (!isSwizzle(colouring.swizzle)) place["swizzle"].refuse("up to four of the letters rgba01");
    const JsonArchive normals = place["normals"];
    normals["style"].choice(colouring.normals.style, normalStyleNames);
    normals["rebuilds_z"].flag(colouring.normals.rebuildsZ);
    normals["flips_green"].flag(colouring.normals.flipsGreen);
    normals["light_right"].number(colouring.normals.lightRight, -1, 1);
    normals["light_up"].number(colouring.normals.lightUp, -1, 1);
    place["zero_lines"].flag(colouring.showsZeroLines);
    describeTransfer(place["transfer"], colouring.transfer);
    describeTransfer(place["automatic_transfer"], colouring.firstTransfer);
}

void describeRotation(const JsonArchive& place, Transform& rotation) {
    place["axes"].each(
        3, [&](const JsonArchive& entry, int axis) { describePoint(entry, rotation.axes[axis]); });
    describePoint(place["origin"], rotation.origin);
    if (!std::isnormal(rotation.axes.x.dot(rotation.axes.y.cross(rotation.axes.z))))
        place["axes"].refuse("independent");
}

void describeFraming(const JsonArchive& place, Framing& framing) {
    describeVector(place["crosshair"], framing.crosshair, 0, maxAxisLength);
    describePoint(place["offset"], framing.offset);
    place["panes"].each(3, [&](const JsonArchive& entry, int axis) {
        Camera& camera = framing.cameras[axis];
        entry["right"].number(camera.pan.x, -farthest, farthest);
        entry["down"].number(camera.pan.y, -farthest, farthest);
        entry["zoom"].optional(camera.zoom, describeFactor);
        entry["turn"].optional(framing.rotations.at(axis), describeRotation);
    });
    const JsonArchive orbit = place["orbit"];
    describeValue(orbit["yaw"], framing.orbit.yaw);
    describeValue(orbit["pitch"], framing.orbit.pitch);
    describeFactor(orbit["zoom"], framing.orbit.zoom);
    describePoint(orbit["focus"], framing.orbit.focus);
    orbit["perspective"].flag(framing.orbit.isPerspective);
    place["sole_pane"].optional(
        framing.soleAxis, [](const JsonArchive& entry, int& pane) { entry.number(pane, 0, volumePane); });
    place["arrangement"].choice(framing.arrangement, arrangementNames);
    describeValue(place["gaze"]["yaw"], framing.panoramaCamera.yaw);
    describeValue(place["gaze"]["pitch"], framing.panoramaCamera.pitch);
    describeValue(place["gaze"]["field_of_view"], framing.panoramaCamera.fieldOfView);
}

void describeSampling(const JsonArchive& place, SamplerState& state) {
    Sampler& sampler = state.sampler;
    place["interpolation"].choice(sampler.interpolation, interpolationNames);
    place["address"].each(
        3, [&](const JsonArchive& entry, int axis) { entry.choice(sampler.address[axis], addressNames); });
    place["border"].each(
        4, [&](const JsonArchive& entry, int channel) { entry.anyNumber(sampler.border.at(channel)); });
    place["coordinates"].choice(state.coordinates, coordinateNames);
    place["read"].choice(state.read, readModeNames);
    place["memory"].choice(state.memory, textureMemoryNames);
    place["lod"].number(state.lod, -0.5, 0.5);
    place["mip_filter"].choice(state.mipFilter, mipFilterNames);
}

void describeRendering(const JsonArchive& place, Rendering& rendering) {
    place["mode"].choice(rendering.mode, renderModeNames);
    place["planes"].flag(rendering.showsPlanes);
    describeVector(place["crop_low"], rendering.cropLow, 0, 1);
    describeVector(place["crop_high"], rendering.cropHigh, 0, 1);
    place["crop_box"].flag(rendering.showsCropBox);
    place["clip_normal"].optional(rendering.clipNormal, [](const JsonArchive& entry, Real3& normal) {
        describeVector(entry, normal, -1, 1);
        if (lengthOf(normal) < 0.5) entry.refuse("a unit vector");
    });
    place["clip_depth"].number(rendering.clipDepth, 0, 1);
    place["clip_spares_labels"].flag(rendering.clipSparesLabels);
    place["see_through"].flag(rendering.seesThrough);
    place["shadows"].flag(rendering.hasShadows);
}

void describeField(const JsonArchive& place, FieldView& field) {
    place["color"].choice(field.colour, fieldColourNames);
    place["shows_arrows"].flag(field.showsArrows);
    place["shows_streamlines"].flag(field.showsStreamlines);
    place["shows_particles"].flag(field.showsParticles);
    describeFactor(place["arrow_length"], field.arrowLength);
    place["streamlines"].number(field.streamlines, 1, FieldView::mostStreamlines);
    place["particles"].optional(field.particles, [](const JsonArchive& entry, int& count) {
        entry.number(count, 1, mostParticles(true));
    });
    describeFactor(place["pace"], field.pace);
    describeId(place["seeds"], field.seedsId);
    describeFactor(place["exaggeration"], field.exaggeration);
    place["typical_speed"].number(field.speeds.typical, 0, largestNumber);
    place["typical_speed_in_texels"].number(field.speeds.inTexels, 0, largestNumber);
}

void describeLayer(const JsonArchive& place, Layer& layer) {
    describeId(place["item"], layer.itemId);
    place["visible"].flag(layer.isVisible);
    place["style"].choice(layer.style, layerStyleNames);
    place["opacity"].number(layer.opacity, 0, 1);
    place["blending"].choice(layer.blending, blendingNames);
    describeTone(place["tone"], layer.tone);
    place["hides_low"].flag(layer.hidesLow);
    place["color"].optional(layer.colour, std::mem_fn(&JsonArchive::colour));
}

void describeObjects(const JsonArchive& place, ObjectsView& objects) {
    place["style"].choice(objects.style, objectStyleNames);
    place["visible"].flag(objects.isVisible);
    place["opacity"].number(objects.opacity, 0, 1);
    describeId(place["values"], objects.valuesId);
    describeId(place["share_of"], objects.wholeId);
    place["color_by"].text(objects.colourColumn);
}

}  // namespace

void describeMeasurements(const JsonArchive& place, Measurements& measurements) {
    std::set<int> ids{0};
    place.list(measurements, [&](const JsonArchive& entry, Measurement& measurement) {
        describeId(entry["id"], measurement.id);
        if (!ids.insert(measurement.id).second) entry["id"].refuse("a number of its own, from 1 up");
        entry["kind"].choice(measurement.kind, measurementKindNames);
        entry["name"].text(measurement.name);
        measurement.points.resize(measurement.kind == Measurement::Kind::Angle ? 3 : 2);
        entry["points"].each(measurement.points.size(), [&](const JsonArchive& point, int index) {
            describeWorldPoint(point, measurement.points[index]);
        });
    });
}

void describeId(const JsonArchive& place, int& id) {
    place.number(id, 0, 1 << 30);
}

void describeAnchor(const JsonArchive& place, ViewAnchor& anchor) {
    Transform& box = anchor.toWorld;
    describeVector(place["size"], anchor.size, 1, maxAxisLength);
    describeWorldPoint(place["corner"], box.origin);
    place["edges"].each(
        3, [&](const JsonArchive& entry, int axis) { describeWorldPoint(entry, box.axes[axis]); });
    if (place.reads() && !std::isnormal(box.axes.x.dot(box.axes.y.cross(box.axes.z))))
        place["edges"].refuse("independent");
    place["unit"].optional(anchor.unit, std::mem_fn(&JsonArchive::text));
    describeWorldPoint(place["crosshair"], anchor.crosshair);
}

void describeView(const JsonArchive& place, ViewState& view) {
    describeColouring(place["colors"], view);
    place["other_colors"].list(view.otherColourings, describeColouring);
    describeFraming(place["framing"], view.framing);
    place["frame"].number(view.subresource.frame, 0, maxSubresources);
    place["layer"].number(view.subresource.layer, 0, maxSubresources);
    place["face"].number(view.subresource.face, 0, maxSubresources);
    place["level"].number(view.subresource.level, 0, maxSubresources);
    place["marks"]["nan"].flag(view.marks.nan);
    place["marks"]["infinite"].flag(view.marks.infinite);
    place["marks"]["negative"].flag(view.marks.negative);
    place["marks"]["clipped"].flag(view.marks.clipped);
    describeSampling(place["sampler"], view.sampling);
    place["beyond_edges"].flag(view.beyondEdges);
    place["by_direction"].flag(view.byDirection);
    place["blocks"].flag(view.showsBlocks);
    place["curve"].flag(view.plotsCurve);
    const JsonArchive comparison = place["comparison"];
    describeId(comparison["reference"], view.comparing.referenceId);
    comparison["mode"].choice(view.comparing.mode, compareModeKeys);
    comparison["wipe"].number(view.comparing.wipe, 0, 1);
    describeTone(comparison["tone"], view.errorTone);
    place["slab"]["mode"].choice(view.slab.mode, renderModeNames);
    if (view.slab.mode >= RenderMode::Composite) place["slab"]["mode"].refuse("slice or a projection");
    place["slab"]["thickness"].optional(view.slab.thickness, describeValue);
    describeRendering(place["volume"], view.rendering);
    describeField(place["field"], view.field);
    place["visible"].flag(view.isVisible);
    place["opacity"].number(view.opacity, 0, 1);
    place["overlays"].list(view.layers, describeLayer);
    describeObjects(place["objects"], view.objects);

    place["labels"].optional(view.holdsLabels, std::mem_fn(&JsonArchive::flag));
}

}  // namespace texelscope
