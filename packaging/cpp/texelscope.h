// Shows an array in Texelscope's window, in one line:
//
//     texelscope::show("density", pointer, {nx, ny, nz});
//
// It needs C++17, Linux and no library. For device memory, compile with nvcc or include <cuda_runtime.h>
// first. docs/link.md has the rest, and the protocol.

#pragma once

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <iomanip>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <spawn.h>
#include <sstream>
#include <stdexcept>
#include <string>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <thread>
#include <type_traits>
#include <unistd.h>
#include <utility>
#include <vector>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): these are CUDA's.
struct CUstream_st;
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace texelscope {

/// The size of an array in texels. x varies fastest.
struct Extent {
    template <class X, class Y = int, class Z = int>
    Extent(X width, Y height = 1, Z depth = 1)  // NOLINT(google-explicit-constructor)
        : x(static_cast<std::int64_t>(width)), y(static_cast<std::int64_t>(height)),
          z(static_cast<std::int64_t>(depth)) {}

    std::int64_t x, y, z;
};

struct ShowOptions {
    /// The CUDA stream whose queued work finishes before the array is read.
    CUstream_st* stream = nullptr;
    /// The number of interleaved channels. A type such as float4 brings its own.
    int channels = 1;
    /// The pitches of rows and planes, in bytes. 0 for dense rows and planes.
    std::size_t rowPitch = 0;
    std::size_t planePitch = 0;
    std::optional<std::array<double, 3>> spacing{};
    /// An item to overlay, and whether the values are labels.
    // NOLINTNEXTLINE(readability-redundant-member-init): without it, leaving this out is a warning.
    std::string over{};
    std::optional<bool> labels{};
    /// The x, y and z of the corner of a region. If they are given, the array replaces only that region.
    std::optional<std::array<std::int64_t, 3>> at{};
    /// Whether the array is appended to the item as its next frame.
    bool append = false;
    /// Whether a failure throws ShowError, in place of one warning and a false result.
    bool strict = false;
};

class ShowError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

namespace detail {

enum Kind : std::uint8_t { Ping = 0, Show = 1, Done = 128, Refused = 129 };

class WindowClosed : public ShowError {
public:
    WindowClosed() : ShowError("the window is closed.") {}
};

/// An array wherever it is. Strides count bytes.
struct Texels {
    const char* first;
    std::string type;
    std::int64_t scalarBytes, channels;
    Extent size;
    std::int64_t rowPitch, planePitch;

    std::int64_t rowBytes() const { return size.x * channels * scalarBytes; }
    std::int64_t bytes() const { return rowBytes() * size.y * size.z; }
    bool isDense() const { return rowPitch == rowBytes() && planePitch == rowPitch * size.y; }
};

/// A scalar, or one of CUDA's vectors of them.
template <class T, class = void>
struct ScalarOf {
    using Type = T;
};
template <class T>
struct ScalarOf<T, std::enable_if_t<std::is_class_v<T>, std::void_t<decltype(T::x)>>> {
    using Type = decltype(T::x);
};

template <class T>
std::string typeName() {
    if constexpr (std::is_same_v<T, __half>) {
        return "float16";
    } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
        return "bfloat16";
    } else if constexpr (std::is_same_v<T, bool>) {
        return "bool";
    } else {
        static_assert(std::is_arithmetic_v<T>, "Texelscope shows numbers, and vectors such as float4.");
        const std::string integer = std::is_signed_v<T> ? "int" : "uint";
        return (std::is_floating_point_v<T> ? "float" : integer) + std::to_string(8 * sizeof(T));
    }
}

inline Texels texelsOf(const void* first, std::string type, std::int64_t scalarBytes, std::int64_t channels,
                       Extent size, std::size_t rowPitch = 0, std::size_t planePitch = 0) {
    const std::int64_t row =
        rowPitch != 0 ? static_cast<std::int64_t>(rowPitch) : size.x * channels * scalarBytes;
    return {static_cast<const char*>(first),
            std::move(type),
            scalarBytes,
            channels,
            size,
            row,
            planePitch != 0 ? static_cast<std::int64_t>(planePitch) : row * size.y};
}

inline std::string jsonString(const std::string& text) {
    std::ostringstream out;
    for (const char letter : text)
        if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ')
            out << "\\u" << std::hex << std::setw(4) << std::setfill('0') << int{letter};
        else
            out << letter;
    return '"' + out.str() + '"';
}

/// A JSON list with an entry for each axis. A picture has no z, and one channel no axis.
template <class T>
std::string jsonList(const Texels& texels, const ShowOptions& options, const std::array<T, 3>& along,
                     std::optional<T> ofChannels) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    out << std::setprecision(17) << '[';
    if (texels.size.z != 1 || options.at) out << along[2] << ',';
    out << along[1] << ',' << along[0];
    if (texels.channels != 1 && ofChannels) out << ',' << *ofChannels;
    return out.str() + ']';
}

/// The keys of a request, without its closing brace.
inline std::string describe(const std::string& name, const Texels& texels, const ShowOptions& options) {
    const std::string axes =
        std::string(texels.size.z != 1 || options.at ? "z" : "") + (texels.channels != 1 ? "yxc" : "yx");
    std::string text = R"({"name":)" + jsonString(name) + R"(,"type":)" + jsonString(texels.type) +
                       R"(,"axes":)" + jsonString(axes) + R"(,"over":)" + jsonString(options.over) +
                       R"(,"shape":)" +
                       jsonList<std::int64_t>(texels, options, {texels.size.x, texels.size.y, texels.size.z},
                                              texels.channels);
    if (options.spacing)
        text += R"(,"spacing":)" + jsonList<double>(texels, options, *options.spacing, std::nullopt);
    if (options.at) text += R"(,"at":)" + jsonList<std::int64_t>(texels, options, *options.at, 0);
    if (options.labels) text += *options.labels ? R"(,"labels":true)" : R"(,"labels":false)";
    return options.append ? text + R"(,"append":true)" : text;
}

inline std::string environment(const char* name, const std::string& otherwise) {
    const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    return value != nullptr && *value != 0 ? value : otherwise;
}

/// One request and its answer.
class Exchange {
public:
    /// How long to wait for an answer. A window that has not answered by then is left alone for a minute.
    static constexpr int patienceSeconds = 10;

    Exchange() = default;
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;
    ~Exchange() { close(m_socket); }

    int ask(Kind kind, const std::string& header, const Texels* payload = nullptr) const {
        if (std::chrono::steady_clock::now() < restingUntil().load())
            throw ShowError("the window does not answer.");
        connectToWindow();
        Preamble preamble{{'T', 'X', 'S', 'C'},
                          1,
                          kind,
                          header.size(),
                          payload != nullptr ? static_cast<std::uint64_t>(payload->bytes()) : 0};
        // A refusal may come before all is sent.
        if (writeWithProof(preamble) && write(header.data(), header.size()) && payload != nullptr)
            writeTexels(*payload);
        read(&preamble, sizeof preamble);
        if (std::string(preamble.magic.data(), 4) != "TXSC")
            throw ShowError("the socket is not Texelscope's.");
        std::string text(preamble.headerBytes, '\0');
        read(text.data(), text.size());
        if (preamble.kind == Refused) throw ShowError(text);
        return preamble.kind;
    }

private:
    struct Preamble {
        std::array<char, 4> magic;
        std::uint16_t version, kind;
        std::uint64_t headerBytes, payloadBytes;
    };

    static std::atomic<std::chrono::steady_clock::time_point>& restingUntil() {
        static std::atomic<std::chrono::steady_clock::time_point> until{
            std::chrono::steady_clock::time_point()};
        return until;
    }

    /// Returns whether a call that has failed is to be made again.
    static bool goesOn() {
        if (errno == EFAULT)
            throw ShowError("the array cannot be read. If it is on a GPU, include <cuda_runtime.h> before "
                            "<texelscope.h>.");
        if (errno != EAGAIN) return errno == EINTR;
        restingUntil() = std::chrono::steady_clock::now() + std::chrono::minutes(1);
        throw ShowError("the window does not answer.");
    }

    void connectToWindow() const {
        const std::string folder = environment("XDG_RUNTIME_DIR", "");
        const std::string usual = folder.empty() ? "/tmp/texelscope-" + std::to_string(geteuid()) + ".sock"
                                                 : folder + "/texelscope.sock";
        sockaddr_un address{};
        address.sun_family = AF_UNIX;
        environment("TEXELSCOPE_SOCKET", usual).copy(address.sun_path, sizeof address.sun_path - 1);
        const timeval limit{patienceSeconds, 0};
        for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
            setsockopt(m_socket, SOL_SOCKET, option, &limit, sizeof limit);
        while (connect(m_socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
            if (!goesOn()) throw WindowClosed();
        ucred peer{};
        socklen_t size = sizeof peer;
        if (getsockopt(m_socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
            (peer.uid != 0 && peer.uid != geteuid()))
            throw ShowError("the socket belongs to another user.");
    }

    bool write(const void* data, std::size_t size) const {
        for (std::size_t done = 0; done < size;) {
            const ssize_t count =
                send(m_socket, static_cast<const char*>(data) + done, size - done, MSG_NOSIGNAL);
            if (count < 0 && !goesOn()) return false;
            if (count > 0) done += static_cast<std::size_t>(count);
        }
        return true;
    }

    /// Passes the connection's own descriptor, which no relay forwards, to prove that this program is local.
    bool writeWithProof(Preamble preamble) const {
        iovec first{&preamble, 1};
        alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof m_socket)> ancillary{};
        msghdr message{};
        message.msg_iov = &first;
        message.msg_iovlen = 1;
        message.msg_control = ancillary.data();
        message.msg_controllen = ancillary.size();
        cmsghdr* const control = CMSG_FIRSTHDR(&message);
        control->cmsg_len = CMSG_LEN(sizeof m_socket);
        control->cmsg_level = SOL_SOCKET;
        control->cmsg_type = SCM_RIGHTS;
        std::memcpy(CMSG_DATA(control), &m_socket, sizeof m_socket);
        while (sendmsg(m_socket, &message, MSG_NOSIGNAL) < 0)
            if (!goesOn()) return false;
        return write(reinterpret_cast<const char*>(&preamble) + 1, sizeof preamble - 1);
    }

    void writeTexels(const Texels& texels) const {
        const std::int64_t rows = texels.isDense() ? 1 : texels.size.y * texels.size.z;
        for (std::int64_t row = 0; row < rows && texels.bytes() > 0; ++row)
            if (!write(texels.first + (row / texels.size.y * texels.planePitch) +
                           (row % texels.size.y * texels.rowPitch),
                       static_cast<std::size_t>(texels.bytes() / rows)))
                return;
    }

    void read(void* data, std::size_t size) const {
        for (std::size_t done = 0; done < size;) {
            // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): other threads wait for the start.
            const ssize_t count = recv(m_socket, static_cast<char*>(data) + done, size - done, 0);
            if (count == 0 || (count < 0 && !goesOn())) throw WindowClosed();
            if (count > 0) done += static_cast<std::size_t>(count);
        }
    }

    int m_socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

inline bool isListening() {
    try {
        return Exchange().ask(Ping, "{}") == Done;
    } catch (const WindowClosed&) {
        return false;
    }
}

/// Starts the window, which outlives this process, and is not interrupted with it.
inline void startWindow(int device) {
    if (isListening()) return;
    std::vector<std::string> words{environment("TEXELSCOPE_PROGRAM", "texelscope"),
                                   "--device=" + std::to_string(device)};
    const std::array<char*, 3> arguments{words[0].data(), device > 0 ? words[1].data() : nullptr, nullptr};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (const int stream : {0, 1, 2})
        posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    pid_t window = 0;
    bool hasFailed = posix_spawnp(&window, arguments[0], &files, &attributes, arguments.data(), environ) != 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    for (int turn = 0; !hasFailed && turn < 100 * Exchange::patienceSeconds; ++turn) {
        if (isListening()) return;
        int status = 0;
        hasFailed = waitpid(window, &status, WNOHANG) > 0 && status != 0;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    throw ShowError("the window could not be started. Run " + words[0] +
                    " to see why, or set TEXELSCOPE_PROGRAM.");
}

/// The state that all calls in a process share.
struct Shared {
    std::mutex mutex;
    bool hasTriedToStart = false;
    std::set<std::string> warned;
};

inline Shared& shared() {
    static Shared state;
    return state;
}

template <class Send>
bool attempt(const ShowOptions& options, int device, const Send& send) {
    bool isStarting = false;
    try {
        if (const std::scoped_lock lock(shared().mutex); !std::exchange(shared().hasTriedToStart, true)) {
            isStarting = true;
            startWindow(device);
            isStarting = false;
        }
        send();
        return true;
    } catch (const ShowError& error) {
        if (options.strict) throw;
        const std::scoped_lock lock(shared().mutex);
        if (shared().warned.insert(error.what()).second)
            std::fprintf(stderr, "Texelscope: %s\n", error.what());
        if (isStarting) shared().warned.insert(WindowClosed().what());
        return false;
    }
}

inline void sendFromHost(const std::string& name, const Texels& texels, const ShowOptions& options) {
    Exchange().ask(Show, describe(name, texels, options) + '}', &texels);
}

}  // namespace detail

// Files that are compiled with CUDA and without it may be in one program.
#ifdef CUDART_VERSION
inline namespace with_cuda {
namespace device {

using detail::Texels;
using Memory = std::unique_ptr<char, cudaError_t (*)(void*)>;

/// Whether a CUDA call succeeded. A failure is cleared, so that the caller's next cudaGetLastError does not
/// see it.
inline bool succeeds(cudaError_t status) {
    if (status != cudaSuccess) cudaGetLastError();
    return status == cudaSuccess;
}

inline void require(cudaError_t status) {
    if (!succeeds(status)) throw ShowError(std::string("CUDA has failed: ") + cudaGetErrorString(status));
}

inline int current() {
    int index = 0;
    return succeeds(cudaGetDevice(&index)) ? index : 0;
}

template <class T>
std::string hexadecimal(const T& value) {
    std::ostringstream out;
    for (std::size_t index = 0; index < sizeof value; ++index)
        out << std::hex << std::setw(2) << std::setfill('0')
            << int{reinterpret_cast<const unsigned char*>(&value)[index]};
    return '"' + out.str() + '"';
}

/// The UUID of a GPU. It is cached, since asking for a GPU's properties takes as long as showing a volume.
inline std::string identityOf(int gpu) {
    thread_local std::pair<int, std::string> last{-1, ""};
    if (cudaDeviceProp properties{}; last.first != gpu) {
        require(cudaGetDeviceProperties(&properties, gpu));
        last = {gpu, hexadecimal(properties.uuid)};
    }
    return last.second;
}

/// The "device" of a request. Empty for memory that cannot be exported.
inline std::string exported(const Texels& texels, const ShowOptions& options) {
    int (*findRange)(char** base, std::size_t* size, const void* inside) = nullptr;
#if CUDART_VERSION >= 12050
    require(cudaGetDriverEntryPointByVersion("cuMemGetAddressRange", reinterpret_cast<void**>(&findRange),
                                             12000, cudaEnableDefault));
#else
    require(cudaGetDriverEntryPoint("cuMemGetAddressRange", reinterpret_cast<void**>(&findRange),
                                    cudaEnableDefault));
#endif
    char* base = nullptr;
    cudaIpcMemHandle_t handle{};
    cudaPointerAttributes memory{};
    require(cudaPointerGetAttributes(&memory, texels.first));
    if (memory.type != cudaMemoryTypeDevice || findRange(&base, nullptr, texels.first) != 0 ||
        !succeeds(cudaIpcGetMemHandle(&handle, base)))
        return {};
    const std::array<std::int64_t, 3> strides{texels.channels * texels.scalarBytes, texels.rowPitch,
                                              texels.planePitch};
    return R"({"gpu":)" + identityOf(memory.device) + R"(,"handle":)" + hexadecimal(handle) +
           R"(,"offset":)" + std::to_string(texels.first - base) + R"(,"strides":)" +
           detail::jsonList<std::int64_t>(texels, options, strides, texels.scalarBytes) + '}';
}

/// Copies an array, or else the texels, to dense memory.
inline Texels copied(const Texels& texels, cudaArray_t array, char* to, cudaStream_t stream) {
    const auto count = [](std::int64_t value) { return static_cast<std::size_t>(value); };
    cudaMemcpy3DParms copy{};
    copy.srcArray = array;
    copy.kind = cudaMemcpyDefault;
    // Planes need not be a whole number of rows apart.
    for (std::int64_t z = 0; z < (array != nullptr ? 1 : texels.size.z); ++z) {
        if (array == nullptr)
            copy.srcPtr = {const_cast<char*>(texels.first) + (z * texels.planePitch), count(texels.rowPitch),
                           0, count(texels.size.y)};  // NOLINT(cppcoreguidelines-pro-type-const-cast)
        copy.dstPtr = {to + (z * texels.size.y * texels.rowBytes()), count(texels.rowBytes()), 0,
                       count(texels.size.y)};
        copy.extent = {count(array != nullptr ? texels.size.x : texels.rowBytes()), count(texels.size.y),
                       count(array != nullptr ? texels.size.z : 1)};
        require(cudaMemcpy3DAsync(&copy, stream));
    }
    require(cudaStreamSynchronize(stream));
    return detail::texelsOf(to, texels.type, texels.scalarBytes, texels.channels, texels.size);
}

/// Sends an array by IPC, through a staging buffer if need be, or else through the host.
inline void send(const std::string& name, const Texels& texels, cudaArray_t array,
                 const ShowOptions& options) {
    require(cudaStreamSynchronize(options.stream));
    std::string memory = array == nullptr ? exported(texels, options) : "";
    Memory staging(nullptr, cudaFree);
    if (void* allocated = nullptr;
        memory.empty() && succeeds(cudaMalloc(&allocated, static_cast<std::size_t>(texels.bytes())))) {
        staging.reset(static_cast<char*>(allocated));
        memory = exported(copied(texels, array, staging.get(), options.stream), options);
    }
    if (!memory.empty() &&
        detail::Exchange().ask(detail::Show, detail::describe(name, texels, options) + R"(,"device":)" +
                                                 memory + '}') == detail::Done)
        return;
    std::vector<char> host(static_cast<std::size_t>(texels.bytes()));
    detail::sendFromHost(name, copied(texels, array, host.data(), options.stream), options);
}

}  // namespace device

inline bool showTexels(const std::string& name, const detail::Texels& texels, const ShowOptions& options) {
    cudaPointerAttributes memory{};
    const bool isKnown = device::succeeds(cudaPointerGetAttributes(&memory, texels.first)) &&
                         memory.type != cudaMemoryTypeUnregistered;
    const bool isOnDevice = isKnown && memory.type != cudaMemoryTypeHost;
    return detail::attempt(options, isOnDevice ? memory.device : 0, [&] {
        if (isKnown) device::require(cudaStreamSynchronize(options.stream));
        isOnDevice ? device::send(name, texels, nullptr, options)
                   : detail::sendFromHost(name, texels, options);
    });
}

/// Shows a cudaArray, which knows its own type and size. Layers and faces come as slices.
inline bool show(const std::string& name, cudaArray_t array, const ShowOptions& options = {}) {
    return detail::attempt(options, device::current(), [&] {
        cudaChannelFormatDesc format{};
        cudaExtent size{};
        device::require(cudaArrayGetInfo(&format, &size, nullptr, array));
        if (format.f > cudaChannelFormatKindFloat)
            throw ShowError(name + ": only arrays of plain integers and floats can be shown.");
        const std::array<std::string, 3> kinds{"int", "uint", "float"};
        device::send(name,
                     detail::texelsOf(nullptr, kinds.at(format.f) + std::to_string(format.x), format.x / 8,
                                      (format.x + format.y + format.z + format.w) / format.x,
                                      {size.width, size.height + (size.height == 0 ? 1 : 0),
                                       size.depth + (size.depth == 0 ? 1 : 0)}),
                     array, options);
    });
}
#else
inline namespace without_cuda {

inline bool showTexels(const std::string& name, const detail::Texels& texels, const ShowOptions& options) {
    return detail::attempt(options, 0, [&] { detail::sendFromHost(name, texels, options); });
}
#endif

/// Shows host, device or managed memory, and starts the window if this is the first call and there is none.
/// Showing a name again keeps its view and its filters. Once this returns, the memory may be changed. If the
/// window is closed or refuses, this warns once and returns false.
template <class T>
bool show(const std::string& name, const T* data, Extent size, const ShowOptions& options = {}) {
    using Scalar = typename detail::ScalarOf<T>::Type;
    constexpr std::int64_t bytes = sizeof(Scalar);
    return showTexels(name,
                      detail::texelsOf(data, detail::typeName<Scalar>(), bytes,
                                       options.channels * (std::int64_t{sizeof(T)} / bytes), size,
                                       options.rowPitch, options.planePitch),
                      options);
}

#ifdef CUDART_VERSION
/// Shows pitched memory from cudaMalloc3D, as in show<float>("density", pitched, {nx, ny, nz}).
template <class T>
bool show(const std::string& name, const cudaPitchedPtr& data, Extent size, ShowOptions options = {}) {
    options.rowPitch = data.pitch;
    options.planePitch = data.pitch * data.ysize;
    return show(name, static_cast<const T*>(data.ptr), size, options);
}
#endif
}
}  // namespace texelscope
