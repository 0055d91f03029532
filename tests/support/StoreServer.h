#pragma once

#include "tests/support/Fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace texelscope::test {

/// A web server on loopback for the current folder. store_server.py lists its settings.
class StoreServer {
public:
    /// With the file of a key and its certificate, the server speaks HTTPS.
    explicit StoreServer(const QStringList& certificate = {})
        : m_scheme(certificate.isEmpty() ? "http" : "https") {
        m_process.start(qEnvironmentVariable("TEXELSCOPE_PYTHON", TEXELSCOPE_PYTHON),
                        QStringList{"-c", resourceText("store_server.py")} + certificate);
        m_port = nextLine().trimmed().toStdString();
    }
    StoreServer(const StoreServer&) = delete;
    StoreServer& operator=(const StoreServer&) = delete;
    ~StoreServer() {
        m_process.closeWriteChannel();
        m_process.waitForFinished();
    }

    std::string url(std::string_view path = {}) const {
        return fmt::format("{}://127.0.0.1:{}/{}", m_scheme, m_port, path);
    }

    /// Changes some settings, given as JSON. Returns the requests since the last call, each as its method,
    /// its path, its range and its authorisation.
    QStringList set(const QByteArray& settings = "{}") {
        m_process.write(settings + '\n');
        return QJsonDocument::fromJson(nextLine()).toVariant().toStringList();
    }

private:
    QByteArray nextLine() {
        while (!m_process.canReadLine())
            if (!m_process.waitForReadyRead())
                throw std::runtime_error(m_process.readAllStandardError().toStdString());
        return m_process.readLine();
    }

    std::string m_scheme;
    QProcess m_process;
    std::string m_port;
};

}  // namespace texelscope::test
