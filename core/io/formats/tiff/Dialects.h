#pragma once

#include "core/io/formats/tiff/RawDirectory.h"
#include "core/io/formats/tiff/TiffFile.h"

// The ways in which programs say what the pages of their TIFFs are. OME's is in OmeTiff.h.

namespace texelscope {

/// `resolution` is in texels for each unit.
Dataset imageJStack(const std::string& description, const Real3& resolution, std::vector<TiffPage> pages,
                    const OpenOptions& options);

/// Nothing unless the file is MetaMorph's, with one directory for all of its planes.
std::optional<Dataset> metaMorphStack(const RawDirectory& directory, std::vector<TiffPage> pages,
                                      const OpenOptions& options);

/// Nothing unless the file is from a Zeiss laser scanning microscope.
std::optional<Dataset> zeissLsmStack(const RawDirectory& directory, const OpenOptions& options);

/// The array that tifffile describes on the first of some pages, and whether it names the axes. Nothing if
/// there is no such description, or the pages do not fit it.
std::optional<std::pair<PageStack, bool>> notedStack(std::span<const TiffPage> pages);

/// Whether the file has GeoTIFF's or GDAL's tags. GDAL may leave out strips that hold no data.
bool isGeoTiff(const RawDirectory& directory);
std::optional<double> noDataOf(const RawDirectory& directory);
/// Gives a file's first dataset its place on the map, its scale, and its missing values. Those are marked by
/// a number, or by masks among the pages.
void applyGeoTiff(Dataset& dataset, const RawDirectory& directory, const std::vector<TiffPage>& pages);

}  // namespace texelscope
