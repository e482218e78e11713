#include "store/system_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "model/ascii.hpp"

namespace a2ascope {

std::string read_system_file(const std::string& path) {
    std::string contents;
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return contents;
    std::array<char, 4096> bytes{};
    for (ssize_t size = 0; (size = ::read(descriptor, bytes.data(), bytes.size())) > 0;) {
        contents.append(bytes.data(), static_cast<std::size_t>(size));
    }
    ::close(descriptor);
    return contents;
}

std::string process_status(const std::string& process, const std::string& field) {
    const std::string status = '\n' + read_system_file("/proc/" + process + "/status");
    const std::string label = '\n' + field + ':';
    const std::size_t start = status.find(label);
    if (start == std::string::npos) return {};
    const std::string_view rest = std::string_view(status).substr(start + label.size());
    return std::string(trimmed(rest.substr(0, rest.find('\n'))));
}

std::vector<std::string> command_of(const std::string& process) {
    std::vector<std::string> words;
    const std::string line = read_system_file("/proc/" + process + "/cmdline");
    for (std::size_t begin = 0; begin < line.size(); begin += words.back().size() + 1) words.emplace_back(&line[begin]);
    return words;
}

std::vector<std::string> ancestor_processes() {
    std::vector<std::string> ancestors;
    for (std::string parent = process_status("self", "PPid"); !parent.empty() && parent != "0";
         parent = process_status(parent, "PPid")) {
        ancestors.push_back(parent);
    }
    return ancestors;
}

}  // namespace a2ascope
