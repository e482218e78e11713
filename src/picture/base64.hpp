#pragma once

#include <openssl/evp.h>

#include <string>
#include <string_view>

#include "model/error.hpp"

namespace a2ascope {

/// With padding, on one line.
inline std::string base64(std::string_view bytes) {
    // OpenSSL counts in an int, and ends with a zero where the string already has one.
    std::string text(static_cast<std::size_t>(narrow<int>((bytes.size() + 2) / 3 * 4)), '\0');
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                    static_cast<int>(bytes.size()));
    return text;
}

}  // namespace a2ascope
