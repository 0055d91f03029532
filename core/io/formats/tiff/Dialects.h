#pragma once

#include "core/io/formats/tiff/RawDirectory.h"
#include "core/io/formats/tiff/TiffFile.h"

// The conventions by which programs describe the pages of their TIFFs. OME's convention is in OmeTiff.h.

namespace texelscope {

/// Reads the stack that an ImageJ description lays out. `resolution` is in texels per unit.
Dataset imageJStack(const std::string& description, const Real3& resolution, std::vector<TiffPage> pages,
                    const OpenOptions& options);

/// Reads a MetaMorph stack, which has one directory for all of its planes. Returns nothing for any other
/// file.
std::optional<Dataset> metaMorphStack(const RawDirectory& directory, std::vector<TiffPage> pages,
                                      const OpenOptions& options);

/// Reads the stack of a Zeiss laser scanning microscope. Returns nothing for any other file.
std::optional<Dataset> zeissLsmStack(const RawDirectory& directory, const OpenOptions& options);

/// The array that tifffile describes on the first of some pages, and whether it names the axes. Returns
/// nothing if there is no such description, or the pages do not fit it.
std::optional<std::pair<PageStack, bool>> notedStack(std::span<const TiffPage> pages);

/// Whether the file has GeoTIFF's or GDAL's tags. GDAL may leave out strips that hold no data.
bool isGeoTiff(const RawDirectory& directory);
std::optional<double> noDataOf(const RawDirectory& directory);
/// Gives a file's first dataset its place on the map, its scale, and its missing values. Missing values are
/// marked by a number, or by masks among the pages.
void applyGeoTiff(Dataset& dataset, const RawDirectory& directory, const std::vector<TiffPage>& pages);

}  // namespace texelscope
