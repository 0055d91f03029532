#pragma once

#include "core/base/Task.h"
#include "core/link/Socket.h"

#include <atomic>
#include <future>
#include <list>
#include <thread>

namespace texelscope {

/// Gives each connection a thread of its own, so that one which stalls holds up no other.
class Server {
public:
    /// Serves one connection. A handler must not throw.
    using Handler = std::function<void(const Connection&, const Task&)>;

    Server(std::shared_ptr<const ListeningSocket> socket, Handler handler);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// Ends every connection, and waits for their threads.
    ~Server();

private:
    struct Client {
        Connection connection;
        Task task;
        std::future<void> served;
    };

    void acceptUntilShutDown();

    std::shared_ptr<const ListeningSocket> m_socket;
    Handler m_handler;
    std::atomic<bool> m_isStopping = false;
    std::thread m_thread;
};

}  // namespace texelscope
