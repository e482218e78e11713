#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

namespace a2ascope {

/// Gives a test a folder of its own, with a stand-in for the profile's file.
class InExportFolder : public testing::Test {
protected:
    InExportFolder() {
        std::string name = std::filesystem::temp_directory_path() / "a2ascope-export-XXXXXX";
        if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
        folder = name;
        source = folder / "job.a2a";
        std::ofstream(source) << "profile";
    }
    void TearDown() override { std::filesystem::remove_all(folder); }

    std::string read(const std::filesystem::path& name) const {
        std::ostringstream text;
        text << std::ifstream(folder / name).rdbuf();
        return text.str();
    }
    std::set<std::string> files() const {
        std::set<std::string> names;
        for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder))
            names.insert(entry.path().filename());
        return names;
    }

    std::filesystem::path folder;
    std::filesystem::path source;
};

}  // namespace a2ascope
