#include "view/server.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <httplib.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "model/error.hpp"
#include "view/document.hpp"

namespace a2ascope {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t token_bytes = 16;
constexpr std::size_t requests_per_connection = 1000;
constexpr std::size_t server_threads = 48;  // Each open connection holds one, and each browser opens six.

std::string random_token() {
    std::array<unsigned char, token_bytes> bytes{};
    if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw Error("cannot get random numbers for the page's address");
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// Any port, since a tunnel may begin at another. A foreign name means that some site has pointed its own here.
bool is_local_name(std::string_view host) {
    const std::size_t colon = host.rfind(':');
    if (colon != std::string_view::npos && host.find_first_not_of("0123456789", colon + 1) == std::string_view::npos) {
        host = host.substr(0, colon);
    }
    return host == loopback || host == "localhost" || host == "[::1]";
}

/// Through a provider, because httplib would otherwise spend longer compressing than loopback spends sending.
void reply(httplib::Response& response, int status, std::string body, const char* type) {
    const auto content = std::make_shared<std::string>(std::move(body));
    response.status = status;
    response.set_content_provider(
        content->size(), type, [content](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
            // Any local user can ask for a range, and httplib does not check it.
            const bool is_within = offset <= content->size() && length <= content->size() - offset;
            return is_within && sink.write(content->data() + offset, length);
        });
}

class Site {
public:
    explicit Site(const AnswerQuery& view_for) : view_for_(view_for) {}

    const std::string& root() const { return root_; }

    void answer(const httplib::Request& request, httplib::Response& response) const {
        constexpr const char* plain = "text/plain; charset=utf-8";
        const std::string& path = request.path;
        if (!is_local_name(request.get_header_value("Host"))) {
            return reply(response, 403, "This page is served as localhost only.\n", plain);
        }
        if (path.size() < root_.size() || CRYPTO_memcmp(path.data(), root_.data(), root_.size()) != 0) {
            return reply(response, 403, "Open the whole address that 'a2ascope view' printed.\n", plain);
        }
        if (request.method != "GET" && request.method != "HEAD") return reply(response, 405, "Only GET.\n", plain);
        if (path == root_) return reply(response, 200, document_, "text/html; charset=utf-8");
        try {
            const Query query{path.substr(root_.size()), {request.params.begin(), request.params.end()}};
            reply(response, 200, view_for_(query), "application/json");
        } catch (const Error& error) {
            reply(response, 404, error.what(), plain);
        }
    }

private:
    const AnswerQuery& view_for_;
    std::string root_ = fmt::format("/{}/", random_token());
    std::string document_ = page_document();
};

}  // namespace

void serve_page(const AnswerQuery& answer, std::uint16_t port,
                const std::function<void(const PageAddress&)>& on_listening) {
    const Site site(answer);
    httplib::Server server;
    server.new_task_queue = [] { return new httplib::ThreadPool(server_threads); };
    server.set_tcp_nodelay(true);
    server.set_keep_alive_max_count(requests_per_connection);
    socket_t listener = -1;
    // The default, SO_REUSEPORT, would let two servers share a port.
    server.set_socket_options([&listener](socket_t socket) {
        listener = socket;
        const int yes = 1;
        ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    server.set_default_headers({{"Cache-Control", "no-store"},
                                {"X-Content-Type-Options", "nosniff"},
                                {"X-Frame-Options", "DENY"},
                                {"Referrer-Policy", "no-referrer"}});
    server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
        site.answer(request, response);
        return httplib::Server::HandlerResponse::Handled;
    });

    const int bound = port == 0 ? server.bind_to_any_port(loopback) : server.bind_to_port(loopback, port) ? port : -1;
    if (bound < 0) throw Error(fmt::format("cannot listen on port {}: {}", port, std::strerror(errno)));
    ::listen(listener, SOMAXCONN);  // httplib queues five connections, and a browser opens six at once.
    on_listening({narrow<std::uint16_t>(bound), fmt::format("http://{}:{}{}", loopback, bound, site.root())});
    if (!server.listen_after_bind()) throw Error("the server stopped listening");
}

}  // namespace a2ascope
