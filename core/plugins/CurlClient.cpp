#include "core/io/remote/Http.h"

#include <curl/curl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace texelscope {
namespace {

using CurlHandle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

/// Handles that are not in use. Each keeps its connection open for the next request.
class HandlePool {
public:
    HandlePool() { curl_global_init(CURL_GLOBAL_DEFAULT); }

    CurlHandle take() {
        const std::scoped_lock lock(m_mutex);
        // A forked process must neither use nor close its parent's connections.
        if (std::exchange(m_process, getpid()) != getpid()) {
            for (CurlHandle& inherited : m_idle) m_inherited.push_back(inherited.release());
            m_idle.clear();
        }
        if (m_idle.empty()) return {curl_easy_init(), curl_easy_cleanup};
        CurlHandle handle = std::move(m_idle.back());
        m_idle.pop_back();
        return handle;
    }

    void giveBack(CurlHandle handle) {
        curl_easy_reset(handle.get());
        const std::scoped_lock lock(m_mutex);
        m_idle.push_back(std::move(handle));
    }

private:
    std::mutex m_mutex;
    pid_t m_process = getpid();
    std::vector<CurlHandle> m_idle;
    std::vector<CURL*> m_inherited;
};

struct Transfer {
    const HttpRequest* request;
    CURL* handle;
    HttpResponse response;
};

std::size_t takeBody(const char* bytes, std::size_t /*one*/, std::size_t count, Transfer* transfer) {
    std::string& body = transfer->response.body;
    curl_off_t announced = 0;
    curl_easy_getinfo(transfer->handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
    const std::size_t needed = std::max<std::size_t>(body.size() + count, announced > 0 ? announced : 0);
    if (needed > transfer->request->mostBytes) return 0;
    body.reserve(needed);
    body.append(bytes, count);
    return count;
}

int stopIfAbandoned(const Transfer* transfer, curl_off_t /*toReceive*/, curl_off_t /*received*/,
                    curl_off_t /*toSend*/, curl_off_t /*sent*/) {
    return transfer->request->isAbandoned() ? 1 : 0;
}

/// Spaces new connections out. A burst overflows a small server's queue, and each that is dropped waits a
/// second.
int paceConnection(void* /*unused*/, curl_socket_t /*socket*/, curlsocktype /*purpose*/) {
    static std::mutex turn;
    const std::scoped_lock lock(turn);
    std::this_thread::sleep_for(std::chrono::microseconds(400));
    return CURL_SOCKOPT_OK;
}

void configure(Transfer& transfer) {
    const HttpRequest& request = *transfer.request;
    const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(transfer.handle, option, value); };
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_NOBODY, request.isHead ? 1L : 0L);
    set(CURLOPT_USERAGENT, "Texelscope");
    // Nothing is compressed for the way, but an object that is stored with a Content-Encoding is decoded.
    set(CURLOPT_ACCEPT_ENCODING, "identity");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, 10L);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, 20L);
    set(CURLOPT_BUFFERSIZE, 256L << 10);
    set(CURLOPT_WRITEFUNCTION, takeBody);
    set(CURLOPT_WRITEDATA, &transfer);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, stopIfAbandoned);
    set(CURLOPT_XFERINFODATA, &transfer);
    set(CURLOPT_SOCKOPTFUNCTION, paceConnection);
    if (!request.certificates.empty()) set(CURLOPT_CAINFO, request.certificates.c_str());
    if (request.signature) {
        set(CURLOPT_AWS_SIGV4, ("aws:amz:" + request.signature->region + ":s3").c_str());
        set(CURLOPT_USERNAME, request.signature->keyId.c_str());
        set(CURLOPT_PASSWORD, request.signature->secret.c_str());
    } else {
        set(CURLOPT_FOLLOWLOCATION, 1L);
        set(CURLOPT_MAXREDIRS, 5L);
    }
}

void readStatusAndHeaders(Transfer& transfer) {
    HttpResponse& response = transfer.response;
    long status = 0;
    curl_easy_getinfo(transfer.handle, CURLINFO_RESPONSE_CODE, &status);
    response.status = static_cast<int>(status);
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(transfer.handle, CURLH_HEADER, -1, header)) != nullptr;) {
        std::string name = header->name;
        std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
        response.headers[name] = header->value;
    }
    const auto timeOf = [&](const std::string& name) {
        const std::int64_t seconds = curl_getdate(response.header(name).c_str(), nullptr);
        return seconds >= 0 ? std::optional(seconds) : std::nullopt;
    };
    response.date = timeOf("date");
    response.modified = timeOf("last-modified");
}

HttpResponse send(const HttpRequest& request) {
    static HandlePool pool;
    CurlHandle handle = pool.take();
    Transfer transfer{&request, handle.get()};
    configure(transfer);
    std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr, curl_slist_free_all);
    for (const std::string& line : request.headers)
        headers.reset(curl_slist_append(headers.release(), line.c_str()));
    curl_easy_setopt(handle.get(), CURLOPT_HTTPHEADER, headers.get());

    if (const CURLcode code = curl_easy_perform(handle.get()); code == CURLE_OK) {
        readStatusAndHeaders(transfer);
    } else {
        constexpr std::array lasting{CURLE_URL_MALFORMAT,      CURLE_UNSUPPORTED_PROTOCOL,
                                     CURLE_TOO_MANY_REDIRECTS, CURLE_PEER_FAILED_VERIFICATION,
                                     CURLE_SSL_CACERT_BADFILE, CURLE_WRITE_ERROR};
        transfer.response.failure =
            code == CURLE_WRITE_ERROR ? "The response is too large" : curl_easy_strerror(code);
        transfer.response.failsForGood = std::ranges::count(lasting, code) > 0;
    }
    pool.giveBack(std::move(handle));
    return std::move(transfer.response);
}

std::string escaped(const std::string& text) {
    return CurlText(curl_easy_escape(nullptr, text.c_str(), 0), curl_free).get();
}

std::string unescaped(const std::string& text) {
    return CurlText(curl_easy_unescape(nullptr, text.c_str(), 0, nullptr), curl_free).get();
}

}  // namespace

extern "C" const HttpClient texelscopeHttpClient{send, escaped, unescaped};

}  // namespace texelscope
