#include "core/link/Server.h"

namespace texelscope {

Server::Server(std::shared_ptr<const ListeningSocket> socket, Handler handler)
    : m_socket(std::move(socket)), m_handler(std::move(handler)),
      m_thread([this] { acceptUntilShutDown(); }) {}

Server::~Server() {
    m_isStopping = true;
    m_socket->shutDown();
    m_thread.join();
}

void Server::acceptUntilShutDown() {
    constexpr std::size_t mostClients = 64;
    std::list<Client> clients;
    while (!m_isStopping) {
        std::erase_if(clients, [](const Client& client) {
            return client.served.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        if (clients.size() == mostClients) {
            clients.back().served.wait_for(std::chrono::milliseconds(10));
        } else if (std::optional<Connection> connection = m_socket->accept()) {
            clients.push_back({std::move(*connection)});
            const auto serve = [this, &client = clients.back()] {
                m_handler(client.connection, client.task);
                client.connection.shutDown();
            };
            // Starting a thread may fail.
            if (failureOf([&] { clients.back().served = std::async(std::launch::async, serve); }))
                clients.pop_back();
        }
    }
    for (const Client& client : clients) {
        client.task.cancel();
        client.connection.shutDown();
    }
}

}  // namespace texelscope
