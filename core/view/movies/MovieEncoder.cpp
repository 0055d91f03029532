#include "core/view/movies/MovieEncoder.h"
#include "core/io/Format.h"
#include "core/io/store/Output.h"
#include "core/view/Wording.h"
#include <QProcess>
#include <QStandardPaths>
#include <fmt/format.h>
#include <webp/encode.h>
#include <webp/mux.h>

namespace texelscope {
namespace {

/// Pipes pictures to the user's ffmpeg, which chooses the codec: H.264 for MP4 and VP9 for WebM, if it has
/// them.
class FfmpegEncoder final : public MovieEncoder {
public:
    FfmpegEncoder(bool isWebm, const std::filesystem::path& file, const QSize& size, double rate, Task task)
        : m_task(std::move(task)) {
        const QString input =
            QString("-v error -f rawvideo -pixel_format bgr0 -video_size %1x%2 -framerate %3 -i pipe:0 ")
                .arg(size.width())
                .arg(size.height())
                .arg(rate);
        // Players need even sides, chroma at half the size, and to be told the colours.
        const QString colours =
            "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:flags=accurate_rnd -pix_fmt "
            "yuv420p "
            "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 ";
        const QString format = isWebm ? "-crf 24 -b:v 0 -cpu-used 5 -row-mt 1 -f webm"
                                      : "-crf 17 -qmax 30 -movflags +faststart -f mp4";
        m_process.setStandardOutputFile(QProcess::nullDevice());
        m_process.start("ffmpeg", (input + colours + format).split(' ') << "file:" + qtPath(file));
        if (!m_process.waitForStarted())
            throw BadData(
                fmt::format("ffmpeg cannot be started: {}.", m_process.errorString().toStdString()));
    }
    ~FfmpegEncoder() override {
        m_process.kill();
        m_process.waitForFinished();
    }

    void add(const QImage& picture) override {
        m_process.write(reinterpret_cast<const char*>(picture.constBits()), picture.sizeInBytes());
        while (m_process.bytesToWrite() > 0 && m_process.state() == QProcess::Running &&
               m_process.error() != QProcess::WriteError) {
            m_task.throwIfCancelled();
            m_process.waitForBytesWritten(patienceMilliseconds);
        }
        if (m_process.state() != QProcess::Running || m_process.error() == QProcess::WriteError) fail();
    }

    void finish() override {
        m_process.closeWriteChannel();
        while (m_process.state() == QProcess::Running && !m_process.waitForFinished(patienceMilliseconds))
            m_task.throwIfCancelled();
        if (m_process.exitStatus() != QProcess::NormalExit || m_process.exitCode() != 0) fail();
    }

private:
    static constexpr int patienceMilliseconds = 100;

    [[noreturn]] void fail() {
        m_process.waitForFinished(10 * patienceMilliseconds);
        // Ctrl+C in a terminal reaches ffmpeg too.
        m_task.throwIfCancelled();
        const QByteArray reason = m_process.readAllStandardError().simplified().left(400);
        throw BadData(
            fmt::format("ffmpeg has failed{}{}", reason.isEmpty() ? "." : ": ", reason.toStdString()));
    }

    Task m_task;
    QProcess m_process;
};

class WebpEncoder final : public MovieEncoder {
public:
    WebpEncoder(std::filesystem::path file, const QSize& size, double rate)
        : m_file(std::move(file)), m_rate(rate),
          m_encoder(WebPAnimEncoderNew(size.width(), size.height(), nullptr), WebPAnimEncoderDelete) {
        if (!m_encoder || WebPConfigPreset(&m_config, WEBP_PRESET_DEFAULT, 90) == 0) throw std::bad_alloc();
        m_config.method = 2;
    }

    void add(const QImage& picture) override {
        QImage pixels = picture;
        WebPPicture wrapped{};
        wrapped.use_argb = 1;
        std::tie(wrapped.width, wrapped.height, wrapped.argb_stride) =
            std::tuple(pixels.width(), pixels.height(), pixels.width());
        wrapped.argb = reinterpret_cast<std::uint32_t*>(pixels.bits());
        check(WebPAnimEncoderAdd(m_encoder.get(), &wrapped, nextMilliseconds(), &m_config));
    }

    void finish() override {
        WebPData data{};
        check(WebPAnimEncoderAdd(m_encoder.get(), nullptr, nextMilliseconds(), nullptr));
        check(WebPAnimEncoderAssemble(m_encoder.get(), &data));
        const std::unique_ptr<WebPData, void (*)(WebPData*)> owner(&data, WebPDataClear);
        Output output(m_file);
        output.write(std::as_bytes(std::span(data.bytes, data.size)));
        output.commit();
    }

private:
    int nextMilliseconds() { return qRound(1000 * m_count++ / m_rate); }
    void check(int status) const {
        if (status == 0)
            throw BadData(fmt::format("WebP cannot encode it: {}", WebPAnimEncoderGetError(m_encoder.get())));
    }

    std::filesystem::path m_file;
    double m_rate;
    double m_count = 0;
    WebPConfig m_config{};
    std::unique_ptr<WebPAnimEncoder, void (*)(WebPAnimEncoder*)> m_encoder;
};

}  // namespace

bool isMovieFile(const std::filesystem::path& path) {
    return std::ranges::any_of(movieExtensions, std::bind_front(hasExtension, path));
}

bool hasFfmpeg() {
    return !QStandardPaths::findExecutable("ffmpeg").isEmpty();
}

void requireEncoderFor(const std::filesystem::path& path) {
    if (!isMovieFile(path)) throw FileError(path.string(), "a movie's name ends in .mp4, .webm or .webp.");
    if (!hasExtension(path, "webp") && !hasFfmpeg())
        throw FileError(path.string(), "MP4 and WebM need the program ffmpeg, which is not on the PATH. "
                                       "Install it, or write WebP, which needs nothing.");
}

std::unique_ptr<MovieEncoder> encoderFor(const std::filesystem::path& path, const std::filesystem::path& file,
                                         const QSize& size, double rate, const Task& task) {
    if (hasExtension(path, "webp")) return std::make_unique<WebpEncoder>(file, size, rate);
    return std::make_unique<FfmpegEncoder>(hasExtension(path, "webm"), file, size, rate, task);
}

}  // namespace texelscope
