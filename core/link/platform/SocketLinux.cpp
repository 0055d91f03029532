#include "core/link/Socket.h"

#include <QString>
#include <QSysInfo>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <thread>
#include <unistd.h>

namespace texelscope {
namespace {

Descriptor newSocket() {
    return Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

/// Calls `bind` or `connect`, and returns whether that has worked.
bool atAddress(decltype(connect)* call, const Descriptor& socket, const std::filesystem::path& path) {
    sockaddr_un address{.sun_family = AF_UNIX};
    errno = ENAMETOOLONG;
    return path.native().copy(address.sun_path, sizeof address.sun_path) < sizeof address.sun_path &&
           call(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

std::optional<ucred> peerOf(const Descriptor& socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return std::nullopt;
    return peer;
}

/// Whether a socket's peer is this user. Root counts too, since some SSH servers forward as root.
bool isOfThisUser(const Descriptor& socket) {
    const std::optional<ucred> peer = peerOf(socket);
    return peer && (peer->uid == geteuid() || peer->uid == 0);
}

/// A message of one byte and one descriptor. The kernel closes any further descriptors that are sent.
struct DescriptorMessage {
    explicit DescriptorMessage(std::byte first) : byte(first) {}
    DescriptorMessage(const DescriptorMessage&) = delete;
    DescriptorMessage& operator=(const DescriptorMessage&) = delete;
    ~DescriptorMessage() = default;

    std::byte byte;
    iovec part{&byte, 1};
    alignas(cmsghdr) std::array<std::byte, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{.msg_iov = &part,
                  .msg_iovlen = 1,
                  .msg_control = control.data(),
                  .msg_controllen = CMSG_LEN(sizeof(int))};
};

void limitWaiting(const Descriptor& socket) {
    const timeval limit{.tv_sec = Connection::patience.count()};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
        setsockopt(socket.get(), SOL_SOCKET, option, &limit, sizeof limit);
}

std::uint64_t inodeOf(const std::filesystem::path& path) {
    struct stat status{};
    return lstat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

template <class Span, class Move>
void moveAll(Span bytes, const Move& move) {
    while (!bytes.empty()) {
        const ssize_t moved = move(bytes);
        if (moved > 0)
            bytes = bytes.subspan(moved);
        else if (moved == 0 || errno != EINTR)
            throw Disconnected();
    }
}

}  // namespace

std::filesystem::path linkSocketPath() {
    if (const QByteArray named = qgetenv("TEXELSCOPE_SOCKET"); !named.isEmpty()) return named.toStdString();
    const QByteArray folder = qgetenv("XDG_RUNTIME_DIR");
    return folder.isEmpty() ? fmt::format("/tmp/texelscope-{}.sock", geteuid())
                            : folder.toStdString() + "/texelscope.sock";
}

std::string desktopOfProcess() {
    return (QSysInfo::machineHostName() + ' ' + qEnvironmentVariable("DISPLAY") + ' ' +
            qEnvironmentVariable("WAYLAND_DISPLAY"))
        .toStdString();
}

bool isRunning(int process) {
    return kill(process, 0) == 0 || errno != ESRCH;
}

Descriptor::~Descriptor() {
    if (m_number >= 0) close(m_number);
}

void Descriptor::shutDown() const {
    shutdown(m_number, SHUT_RDWR);
}

Connection::Connection(Descriptor socket) : m_socket(std::move(socket)) {
    limitWaiting(m_socket);
}

std::optional<Connection> Connection::to(const std::filesystem::path& path) {
    Connection connection(newSocket());
    if (!atAddress(connect, connection.m_socket, path) || !isOfThisUser(connection.m_socket))
        return std::nullopt;
    return connection;
}

void Connection::read(WritableBytes out) const {
    moveAll(out, [this](WritableBytes rest) { return recv(m_socket.get(), rest.data(), rest.size(), 0); });
}

void Connection::write(Bytes bytes) const {
    moveAll(bytes,
            [this](Bytes rest) { return send(m_socket.get(), rest.data(), rest.size(), MSG_NOSIGNAL); });
}

void Connection::writeWithProof(Bytes bytes) const {
    DescriptorMessage message(bytes.front());
    cmsghdr* const control = CMSG_FIRSTHDR(&message.header);
    std::tie(control->cmsg_len, control->cmsg_level, control->cmsg_type) =
        std::tuple(CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS);
    const int own = m_socket.get();
    std::memcpy(CMSG_DATA(control), &own, sizeof own);
    moveAll(bytes.first(1), [&](Bytes) { return sendmsg(own, &message.header, MSG_NOSIGNAL); });
    write(bytes.subspan(1));
}

int Connection::peerProcess() const {
    return peerOf(m_socket).value_or(ucred()).pid;
}

bool Connection::readWithProof(WritableBytes out) const {
    DescriptorMessage message({});
    moveAll(out.first(1),
            [&](WritableBytes) { return recvmsg(m_socket.get(), &message.header, MSG_CMSG_CLOEXEC); });
    out.front() = message.byte;
    std::optional<ucred> listener;
    if (const cmsghdr* const control = CMSG_FIRSTHDR(&message.header);
        control != nullptr && control->cmsg_level == SOL_SOCKET && control->cmsg_type == SCM_RIGHTS &&
        control->cmsg_len == CMSG_LEN(sizeof(int))) {
        int passed = -1;
        std::memcpy(&passed, CMSG_DATA(control), sizeof passed);
        listener = peerOf(Descriptor(passed));
    }
    read(out.subspan(1));
    // A relay that passes descriptors on gives one that is connected to the relay, and not to this process.
    return listener && listener->pid == getpid();
}

std::shared_ptr<ListeningSocket> ListeningSocket::claim(const std::filesystem::path& path) {
    // Two windows that start together must not both find the socket stale.
    const Descriptor folder(open(absolute(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    for (int tries = 0; tries < 100 && flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));

    const Descriptor probe(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (atAddress(connect, probe, path) || errno == EAGAIN) return nullptr;
    if (std::error_code ignored; errno == ECONNREFUSED && is_socket(path, ignored)) remove(path, ignored);

    Descriptor socket = newSocket();
    if (fchmod(socket.get(), S_IRUSR | S_IWUSR) != 0 || !atAddress(bind, socket, path) ||
        listen(socket.get(), SOMAXCONN) != 0)
        throw FileError(
            path.string(),
            fmt::format("programs cannot show arrays through it: {}. Set TEXELSCOPE_SOCKET to another path.",
                        std::generic_category().message(errno)));
    return std::make_shared<ListeningSocket>(std::move(socket), path);
}

ListeningSocket::ListeningSocket(Descriptor socket, const std::filesystem::path& path)
    : m_socket(std::move(socket)), m_path(absolute(path)), m_inode(inodeOf(m_path)) {}

ListeningSocket::~ListeningSocket() {
    if (inodeOf(m_path) == m_inode) unlink(m_path.c_str());
}

std::optional<Connection> ListeningSocket::accept() const {
    while (true) {
        Descriptor client(accept4(m_socket.get(), nullptr, nullptr, SOCK_CLOEXEC));
        if (client.get() >= 0 && isOfThisUser(client)) return Connection(std::move(client));
        if (client.get() >= 0) continue;
        if (errno == EINVAL) return std::nullopt;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));  // There may be no descriptor left.
    }
}

}  // namespace texelscope
