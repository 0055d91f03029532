// A program that knows nothing of Texelscope, and has buffers of each kind that the debugger's script reads.

#include <Eigen/Core>
#include <opencv2/core.hpp>

#include <array>
#include <complex>
#include <memory>
#include <numeric>
#include <vector>

namespace {

struct Rgb {
    unsigned char red, green, blue;
};

struct Grid {
    int side = 0;
    std::vector<short> cells;
};

void stop() {}

}  // namespace

int main() {
    constexpr int width = 7;
    constexpr int height = 5;
    std::vector<float> ramp(std::size_t{width} * height);
    std::iota(ramp.begin(), ramp.end(), 0.0F);
    float* const pointer = ramp.data();
    const std::vector<Rgb> colours{{1, 2, 3}, {4, 5, 6}};
    const std::vector<std::complex<double>> waves{{1, 2}, {3, -4}};
    const std::array<signed char, 3> small{-1, 2, -3};
    const auto owned = std::make_unique<double>(2.5);
    const Grid grid{2, {1, 2, 3, 4}};
    const std::vector<int> none;
    const std::vector<float> large(16 << 20, 3);

    cv::Mat whole(height, width, CV_16UC3);
    std::iota(whole.ptr<unsigned short>(),
              whole.ptr<unsigned short>(height - 1) + (std::ptrdiff_t{3} * width), 0);
    const cv::Mat part = whole(cv::Rect(1, 2, 4, 3));
    const cv::Mat_<float> typed(height, width, pointer);

    const Eigen::Map<Eigen::Matrix<float, height, width, Eigen::RowMajor>> mapped(pointer);
    Eigen::MatrixXd matrix = mapped.cast<double>();
    const Eigen::Matrix3f fixed = mapped.topLeftCorner<3, 3>();
    const auto block = matrix.block(1, 2, 3, 4);
    stop();

    for (int step = 0; step < 3; ++step) {
        for (float& value : ramp) value *= 2;
        stop();
    }
    return static_cast<int>(block(0, 0) * fixed(0, 0)) * static_cast<int>(ramp.size());
}
