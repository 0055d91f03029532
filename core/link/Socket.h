#pragma once

#include "core/base/Errors.h"
#include "core/base/HostBuffer.h"

#include <chrono>
#include <filesystem>
#include <optional>

// Unix sockets between programs of one user. The implementation is Linux's.

namespace texelscope {

/// The other side has gone, or has stalled.
class Disconnected : public Error {
public:
    Disconnected() : Error("the connection has ended.") {}
};

/// The path that TEXELSCOPE_SOCKET names, or else the user's default socket.
std::filesystem::path linkSocketPath();

/// The machine and the display of this process. A file is only handed to a window on the same desktop.
std::string desktopOfProcess();

bool isRunning(int process);

class Descriptor {
public:
    explicit Descriptor(int number) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor&&) = delete;
    ~Descriptor();

    int get() const { return m_number; }
    /// Wakes any thread that waits for this socket, and makes every later operation fail.
    void shutDown() const;

private:
    int m_number;
};

class Connection {
public:
    /// The time without a byte after which a connection is ended.
    static constexpr std::chrono::seconds patience{10};

    explicit Connection(Descriptor socket);
    /// Connects to a socket. Returns nothing if no program of this user's listens there.
    static std::optional<Connection> to(const std::filesystem::path& path);

    /// `read` and `write` transfer all of their bytes, or throw Disconnected.
    void read(WritableBytes out) const;
    void write(Bytes bytes) const;
    /// Writes a request's first bytes, and passes this end's own descriptor with them. A relay such as SSH
    /// copies bytes alone, so the descriptor proves that the sender is a program on the listener's machine.
    void writeWithProof(Bytes bytes) const;
    /// Reads a request's first bytes, and returns whether the proof of `writeWithProof` has come with them.
    bool readWithProof(WritableBytes out) const;
    /// The id of the process at the other end, or 0 if that is in a container of its own.
    int peerProcess() const;
    void shutDown() const { m_socket.shutDown(); }

private:
    Descriptor m_socket;
};

/// A socket that only this user can reach. Its file is removed with this object.
class ListeningSocket {
public:
    /// Starts listening at a path, replacing a stale socket. Returns null if another program listens there.
    /// Throws FileError.
    static std::shared_ptr<ListeningSocket> claim(const std::filesystem::path& path);

    ListeningSocket(Descriptor socket, const std::filesystem::path& path);
    ListeningSocket(const ListeningSocket&) = delete;
    ListeningSocket& operator=(const ListeningSocket&) = delete;
    ~ListeningSocket();

    /// Waits for a connection. Returns nothing once the socket is shut down.
    std::optional<Connection> accept() const;
    void shutDown() const { m_socket.shutDown(); }

private:
    Descriptor m_socket;
    std::filesystem::path m_path;
    std::uint64_t m_inode;
};

}  // namespace texelscope
