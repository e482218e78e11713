#include "view/document.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>

#include <array>

#include "model/error.hpp"
#include "picture/base64.hpp"
#include "view/script.hpp"

namespace a2ascope {
namespace {

std::string script_digest() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(page_script().data()), page_script().size(), digest.data());
    return base64({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

}  // namespace

std::string page_document(std::string_view archive) {
    if (page_script().empty()) {
        throw Error("this a2ascope was built without its page, since npm was not found; see docs/install.md");
    }
    // No text of the profile is in the markup, and the policy lets nothing but the one script run.
    return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{}'; style-src 'unsafe-inline'; img-src data:; connect-src {}">
<link rel="icon" href="data:,">
<title>a2ascope</title>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="text/plain" id="archive">{}</script>
<script>{}</script>
</body>
</html>
)",
                       script_digest(), archive.empty() ? "'self'" : "'none'", archive, page_script());
}

}  // namespace a2ascope
