#include "core/io/pictures/PictureDecoder.h"
#include <jxl/decode_cxx.h>
#include <jxl/resizable_parallel_runner_cxx.h>
#include <stdexcept>

namespace texelscope {

namespace {

void require(JxlDecoderStatus status) {
    if (status != JXL_DEC_SUCCESS)
        throw std::runtime_error(status == JXL_DEC_NEED_MORE_INPUT ? "it is truncated" : "it is damaged");
}

/// Hands each of some events in a file to `take`, until that returns false or the file ends.
void readJxl(Bytes file, int events, const std::function<bool(JxlDecoder*, JxlDecoderStatus)>& take,
             void* runner = nullptr) {
    const JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
    require(JxlDecoderSubscribeEvents(decoder.get(), events));
    require(JxlDecoderSetKeepOrientation(decoder.get(), JXL_TRUE));
    if (runner != nullptr)
        require(JxlDecoderSetParallelRunner(decoder.get(), JxlResizableParallelRunner, runner));
    require(
        JxlDecoderSetInput(decoder.get(), reinterpret_cast<const std::uint8_t*>(file.data()), file.size()));
    for (JxlDecoderStatus status = JxlDecoderProcessInput(decoder.get()); status != JXL_DEC_SUCCESS;
         status = JxlDecoderProcessInput(decoder.get())) {
        if (status == JXL_DEC_ERROR || status == JXL_DEC_NEED_MORE_INPUT) require(status);
        if (!take(decoder.get(), status)) return;
    }
}

ScalarType typeOf(const JxlBasicInfo& info) {
    if (info.exponent_bits_per_sample > 0)
        return info.bits_per_sample == 16 && info.exponent_bits_per_sample == 5 ? ScalarType::Float16
                                                                                : ScalarType::Float32;
    const std::uint32_t bits = std::max(info.bits_per_sample, info.alpha_bits);
    if (bits > 16) return ScalarType::Float32;
    return bits > 8 ? ScalarType::UInt16 : ScalarType::UInt8;
}

void describeColours(JxlDecoder* decoder, CodedPicture& picture) {
    JxlColorEncoding colours{};
    if (JxlDecoderGetColorAsEncodedProfile(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA, &colours) !=
        JXL_DEC_SUCCESS) {
        std::size_t size = 0;
        require(JxlDecoderGetICCProfileSize(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA, &size));
        picture.iccProfile.resize(size);
        require(JxlDecoderGetColorAsICCProfile(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA,
                                               reinterpret_cast<std::uint8_t*>(picture.iccProfile.data()),
                                               size));
        return;
    }
    using Transfer = CodedPicture::Transfer;
    for (const auto& [own, transfer] : {std::pair(JXL_TRANSFER_FUNCTION_SRGB, Transfer::Srgb),
                                        {JXL_TRANSFER_FUNCTION_LINEAR, Transfer::Linear},
                                        {JXL_TRANSFER_FUNCTION_PQ, Transfer::Pq},
                                        {JXL_TRANSFER_FUNCTION_HLG, Transfer::Hlg}})
        if (colours.transfer_function == own) picture.transfer = transfer;
    if (colours.color_space != JXL_COLOR_SPACE_RGB) return;
    Primaries& primaries = picture.primaries.emplace();
    for (std::size_t index = 0;
         const double* const xy : {colours.primaries_red_xy, colours.primaries_green_xy,
                                   colours.primaries_blue_xy, colours.white_point_xy}) {
        primaries.at(index++) = static_cast<float>(xy[0]);
        primaries.at(index++) = static_cast<float>(xy[1]);
    }
}

/// The milliseconds of each frame of an animation, which only the frames' own headers give.
std::vector<double> durationsOf(Bytes file, const JxlAnimationHeader& animation) {
    std::vector<double> durations;
    readJxl(file, JXL_DEC_FRAME, [&](JxlDecoder* decoder, JxlDecoderStatus) {
        JxlFrameHeader frame{};
        require(JxlDecoderGetFrameHeader(decoder, &frame));
        durations.push_back(1000.0 * frame.duration * animation.tps_denominator / animation.tps_numerator);
        return true;
    });
    return durations;
}

CodedPicture describeJxl(Bytes file) {
    CodedPicture picture;
    JxlBasicInfo info{};
    readJxl(file, JXL_DEC_COLOR_ENCODING, [&](JxlDecoder* decoder, JxlDecoderStatus) {
        require(JxlDecoderGetBasicInfo(decoder, &info));
        describeColours(decoder, picture);
        return false;
    });
    const int alpha = info.alpha_bits > 0 ? 1 : 0;
    picture.image = {{info.xsize, info.ysize, 1}, info.num_color_channels + alpha, typeOf(info)};
    picture.bits = static_cast<int>(info.bits_per_sample);
    picture.orientation = info.orientation;
    picture.premultiplied = info.alpha_premultiplied != 0;
    picture.furtherChannels = static_cast<int>(info.num_extra_channels) - alpha;
    picture.durations = info.have_animation != 0 ? durationsOf(file, info.animation) : std::vector{0.0};
    return picture;
}

void decodeJxl(Bytes file, const ImageShape& image, const std::function<WritableBytes()>& next) {
    JxlPixelFormat format{static_cast<std::uint32_t>(image.channels), JXL_TYPE_FLOAT, JXL_NATIVE_ENDIAN, 0};
    for (const auto& [type, own] : {std::pair(ScalarType::UInt8, JXL_TYPE_UINT8),
                                    {ScalarType::UInt16, JXL_TYPE_UINT16},
                                    {ScalarType::Float16, JXL_TYPE_FLOAT16}})
        if (image.type == type) format.data_type = own;
    const JxlResizableParallelRunnerPtr runner = JxlResizableParallelRunnerMake(nullptr);
    JxlResizableParallelRunnerSetThreads(
        runner.get(), JxlResizableParallelRunnerSuggestThreads(image.size.x, image.size.y));
    const auto take = [&](JxlDecoder* decoder, JxlDecoderStatus status) {
        if (status == JXL_DEC_NEED_IMAGE_OUT_BUFFER) {
            const WritableBytes out = next();
            require(JxlDecoderSetImageOutBuffer(decoder, &format, out.data(), out.size()));
        }
        return true;
    };
    readJxl(file, JXL_DEC_FULL_IMAGE, take, runner.get());
}

}  // namespace

extern "C" const PictureDecoder texelscopePictureDecoder{describeJxl, decodeJxl};

}  // namespace texelscope
